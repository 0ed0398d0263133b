#include "slurm_files/cgroup_conf.h"

#include <algorithm>

#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

std::vector<ConfigLine> read_cgroup_conf(const SlurmSetup& slurm) {
  return read_slurm_settings(slurm.folder(), "cgroup.conf");
}

// task/cgroup makes a step's cgroup only when it has something to constrain.
bool constrains_anything(const std::vector<ConfigLine>& conf) {
  constexpr const char* kKeys[] = {"ConstrainCores", "ConstrainDevices", "ConstrainRAMSpace",
                                   "ConstrainSwapSpace"};
  return std::ranges::any_of(kKeys, [&](const char* key) {
    const std::string value = setting_of(conf, key);
    return !value.empty() && lists_entry("yes,up,true,1", value);
  });
}

}  // namespace

std::string cgroup_mount_point(const SlurmSetup& slurm) {
  const std::string path = setting_of(read_cgroup_conf(slurm), "CgroupMountpoint");
  return path.empty() ? "/sys/fs/cgroup" : path;
}

std::string why_no_step_cgroups(const SlurmSetup& slurm) {
  const std::vector<ConfigLine> conf = read_cgroup_conf(slurm);
  const std::string plugin = to_lower(setting_of(conf, "CgroupPlugin"));
  const bool steps_have_cgroups =
      lists_entry(slurm.proctrack_type, "cgroup") ||
      (lists_entry(slurm.task_plugins, "cgroup") && constrains_anything(conf));
  if (plugin == "disabled" || !steps_have_cgroups) return "Slurm puts steps in no cgroup";
  return plugin == "cgroup/v1" ? "Slurm uses cgroup v1" : "";
}

std::string why_no_step_cgroups(const SlurmSetup& slurm, const SysDir& root) {
  if (std::string reason = why_no_step_cgroups(slurm); !reason.empty()) return reason;
  const bool unified =
      to_lower(setting_of(read_cgroup_conf(slurm), "CgroupPlugin")) == "cgroup/v2" ||
      root.text(kCgroupV2Mark);
  return unified ? "" : "the node uses cgroup v1";
}

}  // namespace fabric
