#pragma once

#include <string>
#include <vector>

namespace fabric {

struct Mount {
  std::string target;
  std::string type;
  bool propagates;  // shared, or a slave: a copy of it learns of later mounts
};

// Throws Error if libmount is missing or the table cannot be read. Too slow for a step's launch.
std::vector<Mount> read_mount_table(const std::string& path = "/proc/self/mountinfo");

}  // namespace fabric
