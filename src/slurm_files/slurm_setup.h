// How Slurm is configured, as far as it concerns this product. Unset strings are empty.
#pragma once

#include <cstdint>
#include <string>

namespace fabric {

struct SlurmSetup {
  uint32_t release = 0;  // 2411 for Slurm 24.11
  std::string node_name;
  std::string conf_dir;  // the folder of slurm.conf
  bool configless = false;

  std::string switch_type;
  std::string switch_parameters;
  std::string plugstack;  // PlugStackConfig, if set
  std::string node_features_plugins;
  std::string gres_types;
  std::string proctrack_type;
  std::string task_plugins;
  std::string namespace_type;  // NamespaceType, or JobContainerType before 25.11
  std::string state_save_location;
  std::string slurmd_pid_file;
  bool prolog_contain = false;

  bool switch_selected() const { return switch_type == "switch/fabric"; }
  // Before 25.11 Slurm gives batch and interactive steps no switch data, and no job_init.
  bool switch_reaches_batch_steps() const { return release >= 2511; }
};

}  // namespace fabric
