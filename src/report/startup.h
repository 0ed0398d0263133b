#pragma once

#include "config/config.h"
#include "config/slurm_setup.h"

namespace fabric {

// Runs the checks of sfabric check on shared_inventory(), and logs the findings.
void log_startup_findings(const Config& config, const SlurmSetup& slurm);

}  // namespace fabric
