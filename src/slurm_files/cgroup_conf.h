// What cgroup.conf and slurm.conf say of the cgroups that steps run in.
#pragma once

#include <string>

#include "os/sys_dir.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

constexpr std::string_view kCgroupV2Mark = "sys/fs/cgroup/cgroup.controllers";

std::string cgroup_mount_point(const SlurmSetup& slurm);

// Empty if Slurm gives every step a cgroup of its own on cgroup v2.
std::string why_no_step_cgroups(const SlurmSetup& slurm, const SysDir& root);
// The same, as far as the settings alone tell.
std::string why_no_step_cgroups(const SlurmSetup& slurm);

}  // namespace fabric
