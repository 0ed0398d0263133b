// What is wrong with a node. sfabric check prints it, and slurmd logs it at startup.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "inventory/inventory.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

enum class Severity {
  warning,
  error,     // a warning that slurmd logs as an error, since steps will fail
  critical,  // drains the node, with --drain
};

struct Finding {
  Severity severity;
  std::string id;  // stable, for scripts; doc/features.md lists them
  std::string cause;
  std::string cure;
  std::string drain_reason;  // if the cause does not start with what is at fault
};
using Findings = std::vector<Finding>;

struct CheckedNode {
  std::string name;
  const Inventory& inventory;
  const Config& config;
  const SysDir& root;
  ConfFolder conf_folder;
  bool live = false;                // the root is this machine, and NVIDIA's programs were asked
  std::optional<SlurmSetup> slurm;  // nothing if it is not known
  std::optional<Config> controller_config;  // likewise
};

// For a file that exists and cannot be read.
Finding unreadable(const std::string& cause);

// "critical" or "warning".
const char* severity_name(const Finding& finding);

// The critical ones come first.
Findings check_node(const CheckedNode& node);

}  // namespace fabric
