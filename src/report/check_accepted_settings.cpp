// The settings that slurmd left for its steps.
#include "config/node_settings.h"
#include "os/error.h"
#include "report/checks.h"

namespace fabric {

void check_accepted_settings(const CheckedNode& node, Findings& findings) {
  const SlurmSetup& slurm = node.slurm.value();
  if (!slurm.switch_selected()) return;
  std::string cause;
  try {
    if (!load_settings()) cause = std::string(kSettingsPath) + " is missing";
  } catch (const Error& error) {
    cause = error.what();
  }
  if (cause.empty() || !slurmd_is_running(slurm, node.name)) return;
  findings.push_back({.severity = Severity::critical,
                      .id = "settings-lost",
                      .cause = cause + ", so every step is refused",
                      .cure = "restart slurmd, and keep cleaners of /run away from that folder"});
}

}  // namespace fabric
