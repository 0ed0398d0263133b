// What a step is to see in /dev. Making a Plan changes nothing and needs no privilege.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "channels/grant.h"

namespace fabric {

struct PlanEntry {
  enum class Kind : uint8_t {
    node,       // made afresh
    host_node,  // the host's own, for one that the step's cgroup may forbid us to make
    link,
  };

  std::string path;  // below /dev: "infiniband/uverbs0", "dri/by-path/NAME" or "kfd"
  Kind kind = Kind::node;
  dev_t number = 0;
  mode_t mode = 0666;
  uid_t owner = 0;
  gid_t group = 0;
  std::string target;  // of a link

  bool operator==(const PlanEntry&) const = default;
  // Empty for an entry directly in /dev.
  std::string folder() const;
  std::string path_in_folder() const { return path.substr(path.find('/') + 1); }
};

struct Plan {
  // Each of these folders of /dev is replaced by a read-only one that has only the entries.
  std::vector<std::string> folders;
  std::vector<PlanEntry> entries;

  bool operator==(const Plan&) const = default;
  // Of two entries with one path, the first stands.
  void add(const PlanEntry& entry);
};

// The name of the channel folder within /dev.
std::string channel_folder_name();

// With kNoChannel the folder is empty.
void plan_channel(Plan& plan, uint32_t major, Channel channel);

}  // namespace fabric
