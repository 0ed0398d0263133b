// The settings that a capture carries. They are written afresh from what we read, since Slurm's own
// files can hold passwords.
#pragma once

#include "cli/site.h"
#include "os/sys_dir.h"

namespace fabric {

constexpr const char* kCapturedFolder = "/etc/slurm";

void record_settings(const Site& site, Recording& recording);

// Adds the node's name and Slurm's release, if the setup's folder is a capture's. Throws Error for
// a capture from a later slurm-fabric.
void add_captured_facts(SlurmSetup& setup);

}  // namespace fabric
