#include "os/error.h"
#include "os/mount_table.h"
#include "report/checks.h"

namespace fabric {

void check_mount_table(const std::vector<Mount>& mounts, Findings& findings) {
  const std::string channels(kImexChannelFolder);
  std::vector<std::string> leftovers;
  std::vector<std::string> isolated;
  for (const Mount& mount : mounts) {
    if (mount.target == channels || mount.target.starts_with(channels + "/")) {
      leftovers.push_back(mount.target);
    }
    // Only the last mount at a place is in sight.
    std::erase(isolated, mount.target);
    if (!mount.propagates && (mount.target == "/" || mount.type == "autofs")) {
      isolated.push_back(mount.target);
    }
  }
  if (!isolated.empty()) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "mount-propagation",
         .cause = "mount propagation is private on " + list_some(isolated) +
                  ", so running steps will not see what the host or autofs mounts later",
         .cure = "run mount --make-rshared / before slurmd starts"});
  }
  if (!leftovers.empty()) {
    findings.push_back({.severity = Severity::warning,
                        .id = "mount-leftover",
                        .cause = "the host has a leftover mount on " + list_some(leftovers),
                        .cure = "unmount it; steps make their own in a private namespace"});
  }
}

void check_mounts(const CheckedNode& node, Findings& findings) {
  if (!node.slurm->switch_selected() && !uses_fabric_gres(*node.slurm)) return;
  try {
    check_mount_table(read_mount_table(), findings);
  } catch (const Error& error) {
    findings.push_back({.severity = Severity::warning,
                        .id = "mount-unchecked",
                        .cause = error.what(),
                        .cure = "install libmount, and check that /proc is mounted"});
  }
}

}  // namespace fabric
