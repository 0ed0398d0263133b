#pragma once

#include "slurm_files/slurm_setup.h"

namespace fabric {

// Accepts the configuration, prepares the host and logs what is wrong with the node. Throws if the
// configuration is bad, and then has changed nothing.
void set_up_slurmd(const SlurmSetup& slurm, bool spank_loaded);

}  // namespace fabric
