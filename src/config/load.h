#pragma once

#include "config/config.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

// Reads SwitchParameters and fabric.conf: the file that fabric_conf= names, which must exist, or
// else the optional one beside slurm.conf.
Config load_config(const SlurmSetup& slurm);

// The same for a file of this host that must exist, without SwitchParameters.
Config load_config_file(const std::string& path, const ConfFolder& slurm_folder);

}  // namespace fabric
