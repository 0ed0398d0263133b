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

bool means_absent(int code) {
  return code == ENOENT || code == ENOTDIR || code == ENODEV || code == ENXIO;
}

// How drivers say that an attribute has no value now, as for an unused slot of a GID table.
bool means_no_value(int code) {
  return code == EINVAL || code == ENODATA || code == EOPNOTSUPP || code == EAGAIN;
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

}  // namespace

struct SysDir::Root {
  Fd fd;
  Recording* recording = nullptr;
  ReadFailures* failures = nullptr;
  bool kernel_resolves = false;  // the real root, and nothing to record on the way
  mutable std::mutex mutex;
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
      if (!enter_all_at_once(0) && !enter(pop())) return {};
    }
    if (!reopen()) return {};
    SysDir result;
    result.root_ = start_.root_;
    result.fd_ = folder_ == owned_.get() ? std::move(owned_) : Fd(openat(folder_, ".", kPathFlags));
    if (!result.fd_) start_.fail_unless_absent(path_, errno);
    result.path_ = std::move(path_);
    return result;
  }

  // Gives the last name, which is in folder() and is not a link.
  std::optional<std::string> to_entry(struct stat& status) {
    while (!pending_.empty()) {
      enter_all_at_once(1);
      std::string name = pop();
      if (!pending_.empty() || name == "..") {
        if (!enter(name)) break;
        continue;
      }
      if (!reopen()) break;
      if (fstatat(folder_, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) {
        give_up(name, errno);
        break;
      }
      if (!S_ISLNK(status.st_mode)) return name;
      if (!follow(name)) break;
    }
    return std::nullopt;
  }

 private:
  bool give_up(const std::string& name, int code) const {
    start_.fail_unless_absent(path_of(name), code);
    return false;
  }

  void push(std::string_view path) {
    const auto names = split(path, "/");
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      if (*name != ".") pending_.emplace_back(*name);
    }
    may_open_at_once_ = start_.root_->recording == nullptr;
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
  bool enter_all_at_once(size_t kept) {
    if (!may_open_at_once_ || pending_.size() <= kept || pending_.back() == "..") return false;
    may_open_at_once_ = false;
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
    const auto descend_to = [&](std::string_view name) { return descend(std::string(name)); };
    return std::all_of(names.begin(), names.end(), descend_to) || give_up(".", errno);
  }

  bool enter(const std::string& name) {
    if (name == "..") {
      if (!path_.empty()) path_.resize(path_.rfind('/'));
      folder_ = -1;
      return true;
    }
    if (!reopen()) return false;
    if (!descend(name)) return errno == ENOTDIR ? follow(name) : give_up(name, errno);
    path_ = path_of(name);
    start_.record(path_, RecordedEntry::Kind::folder);
    return true;
  }

  bool follow(const std::string& name) {
    const auto target = start_.read_link(folder_, name, path_of(name));
    if (!target) return false;
    if (++links_ > kMostLinks) return give_up(name, ELOOP);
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
  bool may_open_at_once_ = false;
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

SysDir SysDir::noting_failures_in(ReadFailures& failures) const {
  SysDir folder = dir(".");
  const auto shared = std::make_shared<Root>();
  shared->fd = Fd(check_call(fcntl(root_->fd.get(), F_DUPFD_CLOEXEC, 0), "open the root folder"));
  shared->recording = root_->recording;
  shared->failures = &failures;
  shared->kernel_resolves = root_->kernel_resolves;
  folder.root_ = shared;
  return folder;
}

bool SysDir::is_this_machine() const { return root_ && root_->kernel_resolves; }

void SysDir::fail_unless_absent(const std::string& path, int code) const {
  if (means_absent(code)) return;
  if (root_->failures == nullptr) throw SystemError("read " + path, code);
  const std::lock_guard lock(root_->mutex);
  root_->failures->insert(SystemError("read " + path, code).what());
}

void SysDir::record(const std::string& path, RecordedEntry::Kind kind, std::string content) const {
  if (root_->recording == nullptr) return;
  const std::lock_guard lock(root_->mutex);
  (*root_->recording)[path] = {kind, std::move(content)};
}

SysDir SysDir::dir(std::string_view path) const {
  return fd_ ? Walk(*this, path).to_folder() : SysDir();
}

std::vector<std::string> SysDir::names() const {
  try {
    return fd_ ? list_folder(fd_) : std::vector<std::string>();
  } catch (const SystemError& error) {
    fail_unless_absent(path_, error.code());
    return {};
  }
}

std::vector<std::string> SysDir::children() const {
  std::vector<std::string> found = names();
  std::erase_if(found, [&](const std::string& name) { return !link_name(name) && !dir(name); });
  return found;
}

std::optional<std::string> SysDir::read_link(int folder, const std::string& name,
                                             const std::string& shown) const {
  char target[PATH_MAX];
  const ssize_t length = readlinkat(folder, name.c_str(), target, sizeof target);
  if (length > 0) return std::string(target, length);
  if (errno != EINVAL) fail_unless_absent(shown, errno);  // EINVAL: it is no link
  return std::nullopt;
}

std::optional<std::string> SysDir::read_at(int folder, const std::string& name,
                                           const std::string& shown, size_t limit,
                                           Extent extent) const {
  const auto give_up = [&](int code) {
    fail_unless_absent(shown, code);
    return std::nullopt;
  };
  const Fd file(
      openat(folder, name.c_str(), kFileFlags | (root_->kernel_resolves ? 0 : O_NOFOLLOW)));
  if (!file) return give_up(errno);
  std::string content;
  char block[kPage + 1];
  while (const ssize_t got = TEMP_FAILURE_RETRY(::read(file.get(), block, sizeof block))) {
    if (got < 0 && extent == Extent::readable_part && !content.empty()) break;
    if (got < 0)
      return extent != Extent::whole && means_no_value(errno) ? std::nullopt : give_up(errno);
    content.append(block, got);
    if (content.size() > limit) return give_up(EFBIG);
    if (extent == Extent::one_read) break;
  }
  return content;
}

std::optional<std::string> SysDir::read(std::string_view path, size_t limit, Extent extent) const {
  if (!fd_) return std::nullopt;
  const std::string whole(path);
  const std::string shown = path.starts_with('/') ? whole : path_ + "/" + whole;
  if (root_->kernel_resolves) return read_at(fd_.get(), whole, shown, limit, extent);

  // Look before opening: merely opening a device node can set its driver going.
  struct stat status {};
  if (root_->recording == nullptr && path.find('/') == path.npos) {
    if (fstatat(fd_.get(), whole.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) {
      fail_unless_absent(shown, errno);
      return std::nullopt;
    }
    if (S_ISREG(status.st_mode)) return read_at(fd_.get(), whole, shown, limit, extent);
  }
  Walk walk(*this, path);
  const auto name = walk.to_entry(status);
  if (!name) return std::nullopt;
  if (!S_ISREG(status.st_mode)) {
    fail_unless_absent(shown, S_ISDIR(status.st_mode) ? EISDIR : EMEDIUMTYPE);
    return std::nullopt;
  }
  auto content = read_at(walk.folder(), *name, shown, limit, extent);
  if (content) record(walk.path_of(*name), RecordedEntry::Kind::file, *content);
  return content;
}

std::optional<std::string> SysDir::text(std::string_view path) const {
  const auto content = read(path, kPage, Extent::one_read);
  if (!content) return std::nullopt;
  return std::string(trim(*content));
}

std::optional<std::string> SysDir::content(std::string_view path, size_t limit) const {
  return read(path, limit, Extent::whole);
}

std::optional<std::string> SysDir::readable_part(std::string_view path, size_t limit) const {
  return read(path, limit, Extent::readable_part);
}

std::optional<std::string> SysDir::link_name(const std::string& name) const {
  const auto target = fd_ ? read_link(fd_.get(), name, path_ + "/" + name) : std::nullopt;
  if (!target) return std::nullopt;
  record(path_ + "/" + name, RecordedEntry::Kind::link, *target);
  const auto parts = split(*target, "/");
  return parts.empty() ? "/" : std::string(parts.back());
}

std::optional<struct stat> SysDir::status(std::string_view path) const {
  struct stat status {};
  if (!fd_) return std::nullopt;
  if (!root_->kernel_resolves) {
    return Walk(*this, path).to_entry(status) ? std::optional(status) : std::nullopt;
  }
  const std::string whole(path);
  if (fstatat(fd_.get(), whole.c_str(), &status, 0) == 0) return status;
  const int code = errno;
  fail_unless_absent(path.starts_with('/') ? whole : path_ + "/" + whole, code);
  return std::nullopt;
}

bool SysDir::denies(const std::string& name) const {
  return status(name) && faccessat(fd_.get(), name.c_str(), R_OK, AT_EACCESS) < 0 &&
         errno == EACCES;
}

}  // namespace fabric
