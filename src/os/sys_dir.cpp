#include "os/sys_dir.h"

#include <fcntl.h>
#include <sys/syscall.h>
#ifdef SYS_openat2
#include <linux/openat2.h>
#endif

#include <algorithm>
#include <climits>
#include <mutex>

#include "os/error.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr int kPathFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
constexpr int kFileFlags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
constexpr size_t kPage = 4096;
constexpr int kMostLinks = 40;

std::optional<std::string> read_link(int folder, const std::string& name) {
  char target[PATH_MAX];
  const ssize_t length = readlinkat(folder, name.c_str(), target, sizeof target);
  if (length <= 0 || length == sizeof target) return std::nullopt;
  return std::string(target, length);
}

// Fails if any part of the path is a link, and on kernels before 5.6.
Fd open_without_links([[maybe_unused]] int folder, [[maybe_unused]] const char* path) {
#ifdef SYS_openat2
  const open_how how{.flags = kPathFlags, .resolve = RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH};
  return Fd(static_cast<int>(syscall(SYS_openat2, folder, path, &how, sizeof how)));
#else
  return {};
#endif
}

std::optional<std::string> read_bounded(const Fd& file, size_t limit, bool one_read) {
  std::string content;
  char block[kPage + 1];
  while (const ssize_t got = TEMP_FAILURE_RETRY(::read(file.get(), block, sizeof block))) {
    // A device can fail partway through its vital product data; what came before still counts.
    if (got < 0) return content.empty() ? std::nullopt : std::optional(content);
    content.append(block, got);
    if (content.size() > limit) return std::nullopt;
    if (one_read) break;
  }
  return content;
}

}  // namespace

struct SysDir::Root {
  Fd fd;
  Recording* recording = nullptr;
  bool kernel_resolves = false;  // the real root, and nothing to record on the way
  mutable std::mutex recording_mutex;
};

// Resolves a path one name at a time, and never lets the kernel follow a link or "..".
class SysDir::Walk {
 public:
  Walk(const SysDir& start, std::string_view path)
      : start_(start), folder_(start.fd_.get()), path_(start.path_) {
    push(path);
  }

  int folder() const { return folder_; }
  std::string path_of(const std::string& name) const { return path_ + "/" + name; }

  SysDir to_folder() && {
    while (!pending_.empty()) {
      if (!leap(0) && !enter(pop())) return {};
    }
    if (!reopen()) return {};
    SysDir result;
    result.root_ = start_.root_;
    result.fd_ = folder_ == owned_.get() ? std::move(owned_) : Fd(openat(folder_, ".", kPathFlags));
    result.path_ = std::move(path_);
    return result;
  }

  // Gives the last name, which is in folder() and is not a link.
  std::optional<std::string> to_entry(struct stat& status) {
    while (!pending_.empty()) {
      leap(1);
      std::string name = pop();
      if (!pending_.empty() || name == "..") {
        if (!enter(name)) break;
        continue;
      }
      if (!reopen() || fstatat(folder_, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) break;
      if (!S_ISLNK(status.st_mode)) return name;
      if (!follow(name)) break;
    }
    return std::nullopt;
  }

 private:
  void push(std::string_view path) {
    const auto names = split(path, "/");
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      if (*name != ".") pending_.emplace_back(*name);
    }
    may_leap_ = start_.root_->recording == nullptr;
  }

  std::string pop() {
    std::string name = std::move(pending_.back());
    pending_.pop_back();
    return name;
  }

  bool descend(const std::string& name) {
    Fd below(openat(folder_, name.c_str(), kPathFlags));
    if (!below) return false;
    owned_ = std::move(below);
    folder_ = owned_.get();
    return true;
  }

  // Enters all but the last `kept` names with one call, which works for most targets of links.
  bool leap(size_t kept) {
    if (!may_leap_ || pending_.size() <= kept || pending_.back() == "..") return false;
    may_leap_ = false;
    if (folder_ >= 0 && pending_.size() == kept + 1) return false;
    std::string path = path_;
    for (auto name = pending_.rbegin(); name != pending_.rend() - kept; ++name) {
      if (*name == "..") return false;
      (path += '/') += *name;
    }
    const bool from_root = folder_ < 0;
    Fd below = open_without_links(from_root ? start_.root_->fd.get() : folder_,
                                  &path[(from_root ? 0 : path_.size()) + 1]);
    if (!below) return false;
    owned_ = std::move(below);
    folder_ = owned_.get();
    path_ = std::move(path);
    pending_.resize(kept);
    return true;
  }

  // After ".." or an absolute link only the path is known.
  bool reopen() {
    if (folder_ >= 0) return true;
    folder_ = start_.root_->fd.get();
    const auto names = split(path_, "/");
    return std::all_of(names.begin(), names.end(),
                       [&](std::string_view name) { return descend(std::string(name)); });
  }

  bool enter(const std::string& name) {
    if (name == "..") {
      if (!path_.empty()) path_.resize(path_.rfind('/'));
      folder_ = -1;
      return true;
    }
    if (!reopen()) return false;
    if (!descend(name)) return errno != ENOENT && follow(name);
    path_ = path_of(name);
    start_.record(path_, RecordedEntry::Kind::folder);
    return true;
  }

  bool follow(const std::string& name) {
    const auto target = read_link(folder_, name);
    if (!target || ++links_ > kMostLinks) return false;
    start_.record(path_of(name), RecordedEntry::Kind::link, *target);
    if (target->starts_with('/')) {
      path_.clear();
      folder_ = -1;
    }
    push(*target);
    return true;
  }

  const SysDir& start_;
  Fd owned_;
  int folder_;
  std::string path_;
  std::vector<std::string> pending_;  // the next name is last
  int links_ = 0;
  bool may_leap_ = false;
};

SysDir SysDir::open_root(const std::string& path, Recording* recording) {
  SysDir root;
  root.fd_ = open_folder(path);
  const auto shared = std::make_shared<Root>();
  shared->fd = Fd(check_call(fcntl(root.fd_.get(), F_DUPFD_CLOEXEC, 0), "open the folder ", path));
  shared->recording = recording;
  shared->kernel_resolves = path == "/" && recording == nullptr;
  root.root_ = shared;
  return root;
}

void SysDir::record(const std::string& path, RecordedEntry::Kind kind, std::string content) const {
  if (root_->recording == nullptr) return;
  const std::lock_guard lock(root_->recording_mutex);
  (*root_->recording)[path] = {kind, std::move(content)};
}

SysDir SysDir::dir(std::string_view path) const {
  return fd_ ? Walk(*this, path).to_folder() : SysDir();
}

std::vector<std::string> SysDir::names() const {
  try {
    return fd_ ? list_folder(fd_) : std::vector<std::string>();
  } catch (const SystemError&) {
    return {};
  }
}

std::vector<std::string> SysDir::children() const {
  std::vector<std::string> found = names();
  std::erase_if(found, [&](const std::string& name) { return !link_name(name) && !dir(name); });
  return found;
}

std::optional<std::string> SysDir::read(std::string_view path, size_t limit, bool one_read) const {
  if (!fd_) return std::nullopt;
  const auto read_at = [&](int folder, const std::string& name, int flags) {
    const Fd file(openat(folder, name.c_str(), kFileFlags | flags));
    return file ? read_bounded(file, limit, one_read) : std::nullopt;
  };
  if (root_->kernel_resolves) return read_at(fd_.get(), std::string(path), 0);

  // Look before opening: merely opening a device node can set its driver going.
  struct stat status {};
  if (root_->recording == nullptr && path.find('/') == path.npos) {
    const std::string name(path);
    if (fstatat(fd_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) return std::nullopt;
    if (S_ISREG(status.st_mode)) return read_at(fd_.get(), name, O_NOFOLLOW);
  }
  Walk walk(*this, path);
  const auto name = walk.to_entry(status);
  if (!name || !S_ISREG(status.st_mode)) return std::nullopt;
  auto content = read_at(walk.folder(), *name, O_NOFOLLOW);
  if (content) record(walk.path_of(*name), RecordedEntry::Kind::file, *content);
  return content;
}

std::optional<std::string> SysDir::text(std::string_view path) const {
  const auto content = read(path, kPage, true);
  if (!content) return std::nullopt;
  return std::string(trim(*content));
}

std::optional<std::string> SysDir::content(std::string_view path, size_t limit) const {
  return read(path, limit, false);
}

std::optional<std::string> SysDir::link_name(const std::string& name) const {
  const auto target = fd_ ? read_link(fd_.get(), name) : std::nullopt;
  if (!target) return std::nullopt;
  record(path_ + "/" + name, RecordedEntry::Kind::link, *target);
  const auto parts = split(*target, "/");
  return parts.empty() ? "/" : std::string(parts.back());
}

std::optional<struct stat> SysDir::status(std::string_view path) const {
  struct stat status {};
  if (!fd_) return std::nullopt;
  const bool found = root_->kernel_resolves
                         ? fstatat(fd_.get(), std::string(path).c_str(), &status, 0) == 0
                         : Walk(*this, path).to_entry(status).has_value();
  return found ? std::optional(status) : std::nullopt;
}

bool SysDir::denies(const std::string& name) const {
  return status(name) && faccessat(fd_.get(), name.c_str(), R_OK, AT_EACCESS) < 0;
}

}  // namespace fabric
