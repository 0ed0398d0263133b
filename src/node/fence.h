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
  // Between these, Slurm may make the step's cgroup and attach the job's program. Nothing changes
  // within one, so of its many hooks only the first that succeeds does any work.
  enum class Phase : uint8_t { none, before_fork, after_fork };

  // Remembers the step's cgroup, if it has one yet: later hooks may run where /proc is another's.
  void locate(Phase phase);
  // Does nothing without a cgroup. It must be called after the fork even if it was before, since a
  // job that predates PrologFlags=Contain has no program of Slurm's until then.
  void attach(Phase phase, const std::string& cgroup_root, uint32_t major, Channel channel);

 private:
  std::string cgroup_;
  bool attached_ = false;
  Phase located_in_ = Phase::none;
  Phase good_through_ = Phase::none;
};

}  // namespace fabric
