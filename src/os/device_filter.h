// Device programs on cgroup v2.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "os/fd.h"

namespace fabric {

// A program attached with override, as Slurm's for a job is, stops at a cgroup that has one of its
// own. This attaches to the cgroup those that apply to its parent now. It returns whether the
// parent itself had any.
bool keep_parents_programs(const Fd& cgroup);

// For each major of a character device, the minors that stay open.
using DeviceRules = std::map<uint32_t, std::vector<uint32_t>>;

// From now on the cgroup and those below it can open or create no other device of those majors. It
// lasts as long as the cgroup. Call keep_parents_programs first.
void restrict_devices(const Fd& cgroup, const DeviceRules& rules);

}  // namespace fabric
