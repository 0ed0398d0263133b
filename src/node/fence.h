// Has the kernel refuse a step every channel but its own, wherever a node for one may lie.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "channels/grant.h"

namespace fabric {

// Takes /proc/self/cgroup of a slurmstepd. Empty unless Slurm has put it in a step's cgroup on
// cgroup v2.
std::string step_cgroup_in(std::string_view proc_cgroup);

class Fence {
 public:
  // Remembers the step's cgroup, if it has one yet: later hooks may run where /proc is another's.
  void locate();
  // Does nothing without a cgroup. The last call must follow Slurm's attaching the job's program,
  // which a job that predates PrologFlags=Contain lacks at the first.
  void attach(const std::string& cgroup_root, uint32_t major, Channel channel);

 private:
  std::string cgroup_;
  bool attached_ = false;
  bool keeps_job_program_ = false;
};

}  // namespace fabric
