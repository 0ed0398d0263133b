#pragma once

#include <string>

#include "api/fabric.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

inline std::string from_c(const char* text) { return text != nullptr ? text : ""; }

SlurmSetup from_c(const fabric_slurm_setup* given);

}  // namespace fabric
