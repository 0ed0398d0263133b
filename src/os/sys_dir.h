// Reads sysfs and procfs below a root folder, which may be a stranger's capture.
#pragma once

#include <sys/stat.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.h"

namespace fabric {

struct RecordedEntry {
  enum class Kind { folder, link, file };
  Kind kind;
  std::string content;  // a file's bytes or a link's target
};
// What was looked at, by absolute path within the root. No path passes through a link.
using Recording = std::map<std::string, RecordedEntry>;

// Each is a sentence that names the file: "cannot read /proc/devices: Too many open files".
using ReadFailures = std::set<std::string>;

// An open folder. Links resolve as if the root were "/", so none leads out of it. What is absent
// reads as nothing, and so does everything below an absent folder. Any other failure throws Error.
// Several threads may read at once.
class SysDir {
 public:
  SysDir() = default;
  // Throws if the folder cannot be opened. The recording must outlive every folder below.
  static SysDir open_root(const std::string& path = "/", Recording* recording = nullptr);
  // The same folder, for a probe that must report the rest of a node when one file fails. Below it
  // a failure reads as nothing, and is added to `failures`.
  SysDir noting_failures_in(ReadFailures& failures) const;

  explicit operator bool() const { return static_cast<bool>(fd_); }
  // False below a capture or another --sysroot, and while a capture is made.
  bool is_this_machine() const;
  // Absolute within the root, with links resolved; empty for the root itself.
  const std::string& path() const { return path_; }
  std::string name() const { return path_.substr(path_.rfind('/') + 1); }

  SysDir dir(std::string_view path) const;
  // Everything in this folder, in natural order. A recording does not keep it.
  std::vector<std::string> names() const;
  // The same, but only the folders and links, which a recording does keep.
  std::vector<std::string> children() const;
  // A sysfs attribute: at most a page, without the white space around it.
  std::optional<std::string> text(std::string_view path) const;
  std::optional<std::string> content(std::string_view path, size_t limit) const;
  // As much as can be read, for a file that devices are known to fail partway through.
  std::optional<std::string> readable_part(std::string_view path, size_t limit) const;
  // The last part of a link's target, which need not exist.
  std::optional<std::string> link_name(const std::string& name) const;
  // Follows links, and opens nothing.
  std::optional<struct stat> status(std::string_view path) const;
  // Whether the file is there but this user may not read it.
  bool denies(const std::string& name) const;

 private:
  struct Root;
  class Walk;
  enum class Extent { one_read, whole, readable_part };

  std::optional<std::string> read(std::string_view path, size_t limit, Extent extent) const;
  std::optional<std::string> read_at(int folder, const std::string& name, const std::string& shown,
                                     size_t limit, Extent extent) const;
  std::optional<std::string> read_link(int folder, const std::string& name,
                                       const std::string& shown) const;
  // Returns if the error means that the file is absent, or if failures are being noted.
  void fail_unless_absent(const std::string& path, int code) const;
  void record(const std::string& path, RecordedEntry::Kind kind, std::string content = "") const;

  std::shared_ptr<const Root> root_;
  Fd fd_;
  std::string path_;
};

}  // namespace fabric
