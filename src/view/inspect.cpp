#include "view/inspect.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

#include <algorithm>

#include "os/error.h"
#include "os/file.h"

namespace fabric {
namespace {

size_t count_files(const Fd& folder) {
  size_t count = 0;
  for (const std::string& name : list_folder(folder)) {
    const Fd child(
        openat(folder.get(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!child && errno != ENOTDIR) check_call(-1, "open ", name);
    count += child ? count_files(child) : 1;
  }
  return count;
}

}  // namespace

bool is_view_folder(const Fd& dev, const std::string& folder) {
  const Fd opened = open_folder_at(dev, folder);
  if (!opened) return false;
  struct statfs system {};
  check_call(fstatfs(opened.get(), &system), "examine /dev/", folder);
  if (system.f_type != TMPFS_MAGIC || (system.f_flags & ST_RDONLY) == 0) return false;
  struct stat own {};
  struct stat parent {};
  check_call(fstat(opened.get(), &own), "examine /dev/", folder);
  check_call(fstat(dev.get(), &parent), "examine /dev");
  return own.st_dev != parent.st_dev;
}

bool entry_is_in_place(const Fd& dev, const PlanEntry& entry) {
  struct stat status {};
  const int result = fstatat(dev.get(), entry.path.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  if (result < 0 && errno == ENOENT) return false;
  check_call(result, "examine /dev/", entry.path);
  if (entry.kind == PlanEntry::Kind::link) return S_ISLNK(status.st_mode);
  return S_ISCHR(status.st_mode) && status.st_rdev == entry.number &&
         (entry.kind == PlanEntry::Kind::host_node || (status.st_mode & 0777) == entry.mode);
}

bool folder_is_in_place(const Fd& dev, const Plan& plan, const std::string& folder) {
  if (!is_view_folder(dev, folder)) return false;
  size_t wanted = 0;
  for (const PlanEntry& entry : plan.entries) {
    if (entry.folder() != folder) continue;
    if (!entry_is_in_place(dev, entry)) return false;
    ++wanted;
  }
  return count_files(open_folder_at(dev, folder)) == wanted;
}

bool plan_is_in_place(const Plan& plan) {
  if (plan.folders.empty()) return true;
  const Fd dev = open_folder("/dev");
  return std::all_of(plan.folders.begin(), plan.folders.end(),
                     [&](const auto& folder) { return folder_is_in_place(dev, plan, folder); }) &&
         std::all_of(plan.entries.begin(), plan.entries.end(), [&](const PlanEntry& entry) {
           return !entry.folder().empty() || entry_is_in_place(dev, entry);
         });
}

ViewIdentity::ViewIdentity(const Plan& plan) {
  const auto note = [&](const std::string& name) {
    const std::string path = "/dev/" + name;
    struct stat status {};
    check_call(lstat(path.c_str(), &status), "examine ", path);
    files_.push_back({.path = path, .device = status.st_dev, .inode = status.st_ino});
  };
  for (const std::string& folder : plan.folders) note(folder);
  for (const PlanEntry& entry : plan.entries) {
    if (entry.folder().empty()) note(entry.path);
  }
}

bool ViewIdentity::is_in_place() const {
  return std::all_of(files_.begin(), files_.end(), [](const File& file) {
    struct stat status {};
    return lstat(file.path.c_str(), &status) == 0 && status.st_dev == file.device &&
           status.st_ino == file.inode;
  });
}

}  // namespace fabric
