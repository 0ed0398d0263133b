// How Slurm is configured, as far as it concerns this product. Unset strings are empty.
#pragma once

#include <cstdint>
#include <string>

#include "slurm_files/conf_folder.h"

namespace fabric {

struct SlurmSetup {
  uint32_t release = 0;  // 2411 for Slurm 24.11
  std::string node_name;
  std::string conf_dir;  // the folder of slurm.conf
  std::string sysroot;   // set if that folder is in a capture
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
  bool private_jobs = false;  // PrivateData
  bool private_nodes = false;

  ConfFolder folder() const { return {.path = conf_dir, .sysroot = sysroot}; }
  std::string plugstack_name() const { return plugstack.empty() ? "plugstack.conf" : plugstack; }
  bool switch_selected() const { return switch_type == "switch/fabric"; }
  // Before 25.11 Slurm gives batch and interactive steps no switch data, and no job_init.
  bool switch_reaches_batch_steps() const { return release >= 2511; }
};

// These read Slurm's files.
bool loads_spank_plugin(const SlurmSetup& slurm);
bool makes_user_namespaces(const SlurmSetup& slurm);
bool slurmd_is_running(const SlurmSetup& slurm, const std::string& node);

// From slurm.conf's text, for where Slurm's library cannot be asked. The release stays unknown.
SlurmSetup read_slurm_setup(const ConfFolder& folder);
// The lines from which that gives the same settings.
std::string setup_lines(const SlurmSetup& slurm);

}  // namespace fabric
