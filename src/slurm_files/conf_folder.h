#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fabric {

// The folder of slurm.conf, on this host or in a capture.
struct ConfFolder {
  std::string path;
  std::string sysroot;  // empty for this host; no path or link leads out of it

  // A name that is not absolute is in this folder.
  std::string path_of(const std::string& name) const;
  // Nothing if there is no such file. Throws Error if it cannot be read.
  std::optional<std::string> read(const std::string& name, size_t limit = 64 << 20) const;
  // The paths that match a shell pattern. A capture has only the one that it names.
  std::vector<std::string> matches(const std::string& pattern) const;
};

// "." for a path with no slash.
std::string folder_of(const std::string& path);

}  // namespace fabric
