// What fabric.conf and SwitchParameters mean.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/node_choice.h"
#include "families/pairing.h"

namespace fabric {

// The driver keeps a channel's number in 20 bits.
constexpr uint32_t kLargestChannelCount = 1U << 20;
constexpr uint32_t kMostChannelsPerJob = 1024;
constexpr std::string_view kNoDomain = "none";
constexpr std::string_view kParametersPlace = "SwitchParameters in slurm.conf";

struct DomainConfig {
  std::string name;  // kNoDomain for nodes that take no channel; may repeat
  NodeChoice nodes;
};

struct Expectation {
  std::vector<std::string> features;
  NodeChoice nodes = {.all = true};
};

struct AdapterLine {
  PairingRule rule;
  NodeChoice nodes = {.all = true};
};

struct Config {
  std::string path;                   // the file that was read; empty if there was none
  std::vector<std::string> included;  // as its Include lines name them
  std::vector<std::string> warnings;  // of names that Slurm does not know

  uint32_t imex_channel_count = 2048;
  std::optional<uint32_t> imex_dev_major;
  uint32_t imex_reuse_delay_seconds = 600;
  uint32_t imex_max_channels_per_job = 8;
  bool imex_run_when_exhausted = false;
  bool imex_fence = true;
  bool imex_auto_domains = false;
  bool imex_daemon_per_job = false;
  std::string imex_daemon_config = "/etc/nvidia-imex/config.cfg";
  uint32_t imex_daemon_timeout_seconds = 60;
  bool soft_rdma = false;
  NodeChoice rdma_follows_gpu;
  std::string status_dir;  // empty for StateSaveLocation
  uint32_t history_keep_seconds = 90 * 24 * 3600;
  std::vector<DomainConfig> domains;
  std::vector<GresConfig> gres;
  std::vector<Expectation> expectations;
  std::vector<AdapterLine> adapter_lines;

  // The defaults if no line names that GRES.
  GresConfig gres_settings(std::string_view name) const;
  std::vector<std::string> expected_features(std::string_view node) const;
  Pairing pairing_of(std::string_view node, const Inventory& inventory) const;
  // Empty for a node that no ImexDomain line lists.
  std::string domain_of(std::string_view node) const;
};

// What fabric.conf can refer to. Without them there is no other file, and slurm.conf is empty.
struct ConfigSurroundings {
  std::function<std::optional<std::string>(const std::string& name)> read_included;
  std::function<std::vector<ConfigLine>()> read_slurm_conf;
};

// Settings in `parameters` (SwitchParameters) override the file's. Errors name the key, the place
// and the accepted form.
Config parse_config(std::string_view file_text, const std::string& path,
                    std::string_view parameters, const ConfigSurroundings& surroundings = {});

}  // namespace fabric
