#pragma once

#include "config/config.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

// Reads SwitchParameters and fabric.conf: the file that fabric_conf= names, which must exist, or
// else the optional one beside slurm.conf.
Config load_config(const SlurmSetup& slurm);

// The same for a file that must exist, without Slurm.
Config load_config_file(const std::string& path);

}  // namespace fabric
