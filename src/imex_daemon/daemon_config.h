// NVIDIA's config.cfg, which we read and never change, and the member list that it names.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/sys_dir.h"

namespace fabric {

struct DaemonConfig {
  std::string path;
  bool exists = false;
  std::string member_file;
  std::string log_file;
  uint32_t port = 0;
  bool commands_disabled = false;  // so nvidia-imex-ctl gets no answer
};

DaemonConfig read_daemon_config(const SysDir& root, const std::string& path);

// In the file's order, which is their ids'. Nothing if there is no file.
std::optional<std::vector<std::string>> read_members(const SysDir& root,
                                                     const DaemonConfig& config);

// The text of a member list, from each node's NodeAddr. It is the same on every host that resolves
// the names alike. `own` is the index of this host, if it is one of them.
std::string member_list(const std::vector<std::string>& node_addresses, std::optional<size_t> own);

}  // namespace fabric
