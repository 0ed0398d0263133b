// The cgroup that Slurm has made for this slurmstepd's step, on cgroup v2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fabric {

// Its path below the mount point. Empty if there is none yet.
std::string find_step_cgroup();
// The same from the text of /proc/self/cgroup.
std::string step_cgroup_in(std::string_view proc_cgroup);

// Nothing for an empty path, and from 26.05, where the path need not have the id.
std::optional<uint32_t> job_of_cgroup(std::string_view step_cgroup);

}  // namespace fabric
