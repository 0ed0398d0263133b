// Device programs on cgroup v2.
#pragma once

#include <cstdint>
#include <optional>

#include "os/fd.h"

namespace fabric {

// A program attached with override, as Slurm's for a job is, stops at a cgroup that has one of its
// own. This attaches to the cgroup those that apply to its parent now. It returns whether the
// parent itself had any.
bool keep_parents_programs(const Fd& cgroup);

// From now on the cgroup and those below it can open or create no character device of this major
// but the one minor. It lasts as long as the cgroup. Call keep_parents_programs first.
void restrict_major(const Fd& cgroup, uint32_t major, std::optional<uint32_t> allowed_minor);

}  // namespace fabric
