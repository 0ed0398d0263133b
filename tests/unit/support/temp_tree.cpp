#include "temp_tree.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>

#include "os/error.h"
#include "os/file.h"

namespace fabric::test {
namespace {

void remove_tree(const std::string& path) {
  const auto remove_one = [](const char* entry, const struct stat*, int, FTW*) {
    return std::remove(entry);
  };
  nftw(path.c_str(), remove_one, 32, FTW_DEPTH | FTW_PHYS);
}

}  // namespace

TempTree::TempTree() {
  const char* parent = getenv("TMPDIR");
  root_ = std::string(parent != nullptr ? parent : "/tmp") + "/fabric-test-XXXXXX";
  check_call(mkdtemp(root_.data()) != nullptr ? 0 : -1, "make ", root_);
}

TempTree::~TempTree() { remove_tree(root_); }

void TempTree::make_parents(const std::string& name) const {
  for (size_t slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
    mkdir(path(name.substr(0, slash)).c_str(), 0755);
  }
}

void TempTree::folder(const std::string& name) const { make_parents(name + "/"); }

void TempTree::file(const std::string& name, std::string_view content) const {
  make_parents(name);
  const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  write_all(Fd(check_call(open(path(name).c_str(), flags, 0644), "create ", name)), name, content);
}

void TempTree::link(const std::string& name, const std::string& target) const {
  make_parents(name);
  check_call(symlink(target.c_str(), path(name).c_str()), "link ", name);
}

void TempTree::remove(const std::string& name) const { remove_tree(path(name)); }

}  // namespace fabric::test
