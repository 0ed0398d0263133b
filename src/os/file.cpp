#include "os/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "os/error.h"
#include "os/old_glibc.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::optional<std::string> read_regular(int folder, const std::string& name, int flags,
                                        size_t limit) {
  const Fd file(openat(folder, name.c_str(), flags | O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  check_call(file.get(), "open ", name);
  struct stat status {};
  check_call(fstat(file.get(), &status), "examine ", name);
  if (!S_ISREG(status.st_mode)) throw Error(name + " is not a regular file");
  return read_all(file, name, limit, status.st_size);
}

}  // namespace

std::string read_all(const Fd& file, const std::string& name, size_t limit, size_t expected) {
  std::string content;
  content.reserve(std::min(expected, limit));
  char block[8192];
  while (const ssize_t got =
             check_call(TEMP_FAILURE_RETRY(read(file.get(), block, sizeof block)), "read ", name)) {
    content.append(block, got);
    if (content.size() > limit) {
      throw Error(name + " is larger than the limit of " + describe_size(limit));
    }
  }
  return content;
}

void write_all(const Fd& file, const std::string& name, std::string_view content) {
  while (!content.empty()) {
    content.remove_prefix(check_call(
        TEMP_FAILURE_RETRY(write(file.get(), content.data(), content.size())), "write ", name));
  }
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
  return read_regular(AT_FDCWD, path, 0, limit);
}

std::optional<std::string> read_file_at(const Fd& folder, const std::string& name, size_t limit) {
  return read_regular(folder.get(), name, O_NOFOLLOW, limit);
}

void replace_file_at(const Fd& folder, const std::string& name, std::string_view content,
                     mode_t mode, Durability durability) {
  const std::string draft = "." + name + "." + std::to_string(gettid());
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
  const Fd file(check_call(openat(folder.get(), draft.c_str(), kFlags, 0600), "create ", name));
  try {
    write_all(file, name, content);
    check_call(fchmod(file.get(), mode), "set the mode of ", name);
    if (durability == Durability::synced) check_call(fdatasync(file.get()), "sync ", name);
    check_call(renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()), "replace ", name);
  } catch (const Error&) {
    unlinkat(folder.get(), draft.c_str(), 0);
    throw;
  }
}

bool is_locked(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file && errno == ENOENT) return false;
  check_call(file.get(), "open ", path);
  struct flock lock = {.l_type = F_RDLCK};
  check_call(fcntl(file.get(), F_GETLK, &lock), "test the lock on ", path);
  return lock.l_type != F_UNLCK;
}

std::vector<std::string> list_folder(const Fd& folder) {
  const Fd reader(check_call(openat(folder.get(), ".", kFolderFlags), "list a folder"));
  std::vector<std::string> names;
  alignas(dirent64) char block[16384];
  while (const ssize_t got =
             check_call(getdents64(reader.get(), block, sizeof block), "list a folder")) {
    for (ssize_t at = 0; at < got;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block + at);
      const std::string_view name = block + at + offsetof(dirent64, d_name);
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  std::sort(names.begin(), names.end(), natural_less);
  return names;
}

Fd open_folder_at(const Fd& parent, const std::string& name) {
  Fd folder(openat(parent.get(), name.c_str(), kFolderFlags | O_NOFOLLOW));
  if (!folder && errno != ENOENT) check_call(-1, "open the folder ", name);
  return folder;
}

Fd ensure_folder_at(const Fd& parent, const std::string& name, mode_t mode) {
  if (Fd folder = open_folder_at(parent, name)) return folder;
  if (mkdirat(parent.get(), name.c_str(), mode) < 0 && errno != EEXIST) {
    check_call(-1, "make the folder ", name);
  }
  Fd folder = open_folder_at(parent, name);
  check_call(fchmod(folder.get(), mode), "set the mode of ", name);
  return folder;
}

Fd open_folder(const std::string& path) {
  return Fd(check_call(open(path.c_str(), kFolderFlags), "open the folder ", path));
}

}  // namespace fabric
