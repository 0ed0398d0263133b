// Ways by which a user could get at an IMEX channel that is not their job's.
#include "inventory/attribute.h"
#include "os/text.h"
#include "report/checks.h"
#include "slurm_files/cgroup_conf.h"

namespace fabric {
namespace {

constexpr size_t kLargestProgram = 4 << 20;
constexpr const char* kToolkitConfig = "/etc/nvidia-container-runtime/config.toml";

void check_channel0(const CheckedNode& node, Findings& findings) {
  if (node.inventory.imex.parameters.create_channel0.value_or(0) == 0) return;
  findings.push_back(
      {.severity = Severity::warning,
       .id = "imex-channel0",
       .cause = "the driver has CreateImexChannel0=1, so it offers channel0 to every user",
       .cure = "load it with NVreg_CreateImexChannel0=0"});
}

// Versions 550.54 to 565 have an option that makes any channel's node for any caller.
void check_modprobe(const CheckedNode& node, Findings& findings) {
  if (node.inventory.imex.parameters.modify_device_files == 0) return;
  for (const std::string path : {"/usr/bin/nvidia-modprobe", "/usr/local/bin/nvidia-modprobe"}) {
    const auto status = node.root.status(path);
    if (!status || (status->st_mode & S_ISUID) == 0) continue;
    const std::string program = node.root.content(path, kLargestProgram).value_or("");
    if (program.find("nvidia-imex-channel-device-file") == std::string::npos) continue;
    findings.push_back(
        {.severity = Severity::warning,
         .id = "imex-modprobe",
         .cause = path + " is setuid and its -i option makes any channel for any user",
         .cure = "install version 570.86.16 or later, or remove the setuid bit"});
  }
}

void check_container_toolkit(const CheckedNode& node, Findings& findings) {
  const auto text = node.root.content(kToolkitConfig, kLargestTable);
  if (!text) return;
  for (const std::string_view line : split(*text, "\n")) {
    const auto words = split(line.substr(0, line.find('#')), " \t\r=");
    if (words.size() == 2 && words[0].ends_with("ignore-imex-channel-requests") &&
        words[1] == "true") {
      return;
    }
  }
  findings.push_back({.severity = Severity::warning,
                      .id = "imex-container-toolkit",
                      .cause =
                          "a rootful container runtime with NVIDIA's toolkit gives a container any "
                          "channel that NVIDIA_IMEX_CHANNELS names",
                      .cure = "set ignore-imex-channel-requests = true under [features] in " +
                              std::string(kToolkitConfig)});
}

// The driver believes whatever channel the holder of this capability claims.
void check_management_capability(const CheckedNode& node, Findings& findings) {
  const auto text =
      node.root.content("proc/driver/nvidia/capabilities/fabric-imex-mgmt", kLargestTable);
  const auto number = parse_keyed_number(text.value_or(""), "DeviceFileMinor");
  if (!number) return;
  const std::string path = "/dev/nvidia-caps/nvidia-cap" + std::to_string(*number);
  const auto status = node.root.status(path);
  if (!status || (status->st_mode & S_IROTH) == 0) return;
  findings.push_back({.severity = Severity::warning,
                      .id = "imex-management-open",
                      .cause = "every user can read " + path + ", the fabric-imex-mgmt capability",
                      .cure = "run chmod 0400 " + path + "; only the IMEX daemon needs it"});
}

void check_fence(const CheckedNode& node, Findings& findings) {
  std::string reason = "ImexFence=no";
  std::string cure = "remove ImexFence=no from fabric.conf";
  if (node.config.imex_fence) {
    reason = node.slurm ? why_no_step_cgroups(*node.slurm, node.root) : "";
    cure = "use cgroup v2 with ProctrackType=proctrack/cgroup";
  }
  if (reason.empty()) return;
  findings.push_back({.severity = Severity::warning,
                      .id = "imex-not-fenced",
                      .cause = "IMEX channels are hidden but not fenced (" + reason +
                               "), so a job can open another's through a node elsewhere",
                      .cure = cure});
}

}  // namespace

void check_isolation(const CheckedNode& node, Findings& findings) {
  if (!channel_major(node) || (node.slurm && !node.slurm->switch_selected())) return;
  check_fence(node, findings);
  check_channel0(node, findings);
  check_modprobe(node, findings);
  check_container_toolkit(node, findings);
  check_management_capability(node, findings);
}

}  // namespace fabric
