#include "slurm_files/conf_folder.h"

#include <glob.h>

#include "os/at_exit.h"
#include "os/error.h"
#include "os/file.h"
#include "os/sys_dir.h"

namespace fabric {

std::string ConfFolder::path_of(const std::string& name) const {
  return name.starts_with('/') ? name : path + "/" + name;
}

std::optional<std::string> ConfFolder::read(const std::string& name, size_t limit) const {
  if (sysroot.empty()) return read_file(path_of(name), limit);
  return SysDir::open_root(sysroot).content(path_of(name).substr(1), limit);
}

std::vector<std::string> ConfFolder::matches(const std::string& pattern) const {
  if (!sysroot.empty()) return {path_of(pattern)};
  glob_t found{};
  const AtExit free([&] { globfree(&found); });
  const auto is_fault = [](const char* /*folder*/, int code) { return code != ENOENT ? 1 : 0; };
  const int result = glob(path_of(pattern).c_str(), 0, is_fault, &found);
  if (result != 0 && result != GLOB_NOMATCH) throw Error("cannot list " + path_of(pattern));
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

std::string folder_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, slash);
}

}  // namespace fabric
