#include "node/fence.h"

#include "os/device_filter.h"
#include "os/error.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {

// slurmstepd sits in JOB/step_X/slurm and the tasks below JOB/step_X/user. Slurm attaches programs
// to JOB, user and the tasks' cgroups, and a second one there would displace or block its own.
std::string step_cgroup_in(std::string_view proc_cgroup) {
  constexpr std::string_view kUnified = "0::";
  constexpr std::string_view kOwnLeaf = "/slurm";
  for (std::string_view path : split(proc_cgroup, "\n")) {
    if (!path.starts_with(kUnified) || !path.ends_with(kOwnLeaf)) continue;
    path.remove_prefix(kUnified.size());
    path.remove_suffix(kOwnLeaf.size());
    if (path.substr(path.rfind('/') + 1).starts_with("step_")) return std::string(path);
  }
  return "";
}

void Fence::locate(Phase phase) {
  if (!cgroup_.empty() || located_in_ >= phase) return;
  cgroup_ = step_cgroup_in(read_file("/proc/self/cgroup", 1 << 16).value_or(""));
  located_in_ = phase;
}

void Fence::attach(Phase phase, const std::string& cgroup_root, uint32_t major, Channel channel) {
  if (good_through_ >= phase) return;
  try {
    locate(phase);
    if (cgroup_.empty()) return;
    const Fd cgroup = open_folder(cgroup_root + cgroup_);
    const bool keeps_job_program = keep_parents_programs(cgroup);
    if (!attached_) {
      restrict_major(cgroup, major, channel != kNoChannel ? std::optional(channel) : std::nullopt);
      attached_ = true;
    }
    good_through_ = keeps_job_program ? Phase::after_fork : phase;
  } catch (const Error& error) {
    throw Error(std::string("the step cannot be fenced to its IMEX channel: ") + error.what() +
                "; an administrator can mend that or set ImexFence=no");
  }
}

}  // namespace fabric
