#include "report/checks.h"

namespace fabric {
namespace {

void check_driver(const CheckedNode& node, Findings& findings) {
  const ImexInventory& imex = node.inventory.imex;
  const Config& config = node.config;
  const auto count = imex.parameters.channel_count;
  if (count == 0) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "imex-disabled",
         .cause = "the NVIDIA driver has ImexChannelCount=0, so jobs get no channel here",
         .cure =
             "load it with NVreg_ImexChannelCount=" + std::to_string(config.imex_channel_count)});
  } else if (count && *count < config.imex_channel_count) {
    findings.push_back({.severity = Severity::error,
                        .id = "imex-count",
                        .cause = "imex_channel_count is " +
                                 std::to_string(config.imex_channel_count) +
                                 " but the driver's ImexChannelCount is " + std::to_string(*count) +
                                 ", so steps with a higher channel are refused",
                        .cure = "lower imex_channel_count, or raise NVreg_ImexChannelCount"});
  }
  if (imex.major && config.imex_dev_major && imex.major != config.imex_dev_major) {
    findings.push_back({.severity = Severity::error,
                        .id = "imex-major",
                        .cause = "imex_dev_major is " + std::to_string(*config.imex_dev_major) +
                                 " but the driver's major is " + std::to_string(*imex.major),
                        .cure = "remove imex_dev_major; the major can change at every boot"});
  }
}

void check_programs(const ImexStatus& status, Findings& findings) {
  if (status.clique.fault) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "imex-clique",
         .cause = "the NVLink clique is unknown: " + status.clique.reason,
         .cure = "look at the Fabric section of nvidia-smi -q, and at Fabric Manager's log"});
  }
  if (status.daemon_hangs) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "imex-daemon-hangs",
         .cause = status.unready_reason,
         .cure = "look at the nvidia-imex daemon's log, and restart it between jobs"});
  }
}

}  // namespace

void check_imex(const CheckedNode& node, Findings& findings) {
  const bool has_pool = !node.slurm || node.slurm->switch_selected();
  if (has_pool && node.config.domain_of(node.name) != kNoDomain) check_driver(node, findings);
  check_programs(node.inventory.imex.status, findings);
}

}  // namespace fabric
