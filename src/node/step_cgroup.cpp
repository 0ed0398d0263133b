#include "node/step_cgroup.h"

#include "inventory/values.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {

std::string find_step_cgroup() {
  return step_cgroup_in(read_file("/proc/self/cgroup", 1 << 16).value_or(""));
}

// slurmstepd sits in JOB/step_X/slurm, and the tasks below JOB/step_X/user.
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

std::optional<uint32_t> job_of_cgroup(std::string_view step_cgroup) {
  const auto names = split(step_cgroup, "/");
  return names.size() >= 2 ? parse_numbered_name(names[names.size() - 2], "job_") : std::nullopt;
}

}  // namespace fabric
