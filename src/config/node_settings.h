// The part of the configuration that steps need, as slurmd accepted it. Steps never read
// fabric.conf, so a typo saved there breaks nothing until a daemon is asked to start with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/fd.h"

namespace fabric {

constexpr std::string_view kSettingsPath = "/run/slurm-fabric/settings";

struct NodeSettings {
  std::string node_name;
  std::string cgroup_root;
  uint32_t imex_dev_major = 0;  // 0 to look it up
  bool manages_channels = false;
  bool outside_domains = false;  // ImexDomain=none
  bool fence = false;
  bool spank_loaded = false;
  bool prolog_contain = false;
  bool tmpfs_namespace = false;

  // From version 2.
  bool fence_required = false;  // every step has a cgroup to fence
  std::string daemon_config;    // empty unless ImexDaemon=job
  uint32_t daemon_timeout_seconds = 0;
  std::string pairs;  // an encoded PairTable; empty unless adapters follow GPUs here

  std::string encode() const;
  static NodeSettings decode(std::string_view bytes);
};

// /run/slurm-fabric. The result is empty if slurmd has not made it.
Fd open_state_folder();

void save_settings(const NodeSettings& settings);
std::optional<NodeSettings> load_settings();

}  // namespace fabric
