#include <sys/sysmacros.h>

#include "report/checks.h"

namespace fabric {
namespace {

std::vector<DeviceNode> nodes_that_jobs_use(const Inventory& inventory) {
  std::vector<DeviceNode> nodes;
  const auto add = [&](const std::optional<DeviceNode>& node) {
    if (node) nodes.push_back(*node);
  };
  for (const RdmaDevice& device : inventory.rdma.devices) {
    if (device.management) continue;
    add(device.uverbs);
    for (const RdmaPort& port : device.ports) add(port.umad);
  }
  add(inventory.rdma.rdma_cm);
  for (const WorkQueue& queue : inventory.idxd.queues) add(queue.node);
  for (const Gpu& gpu : inventory.drm.gpus) add(gpu.node);
  if (!inventory.drm.gpus.empty()) add(inventory.drm.kfd);
  return nodes;
}

// Empty if the file is the device.
std::string describe_fault(const DeviceNode& node, const struct stat& status) {
  if (!S_ISCHR(status.st_mode)) return node.path + " is not a character device";
  const DeviceNumber actual{major(status.st_rdev), minor(status.st_rdev)};
  if (!node.number || actual == *node.number) return "";
  return node.path + " is device " + to_string(actual) + ", not " + to_string(*node.number);
}

// The host needs no channel nodes, but any that it has must be what their names say.
std::vector<DeviceNode> host_channels(const CheckedNode& node) {
  std::vector<DeviceNode> nodes;
  const auto driver = channel_major(node);
  if (!driver) return nodes;
  const std::string folder(kImexChannelFolder);
  for (const std::string& name : node.root.dir(folder).names()) {
    if (const auto number = parse_numbered_name(name, "channel")) {
      nodes.push_back({folder + "/" + name, {{*driver, *number}}});
    }
  }
  return nodes;
}

}  // namespace

void check_device_nodes(const CheckedNode& node, Findings& findings) {
  if (!node.root.dir("dev")) return;  // a capture has none

  std::vector<DeviceNode> nodes = nodes_that_jobs_use(node.inventory);
  const std::vector<DeviceNode> channels = host_channels(node);
  nodes.insert(nodes.end(), channels.begin(), channels.end());

  std::vector<std::string> missing;
  std::vector<std::string> wrong;
  for (const DeviceNode& device : nodes) {
    const auto status = node.root.status(device.path);
    if (!status) {
      missing.push_back(device.path);
    } else if (std::string fault = describe_fault(device, *status); !fault.empty()) {
      wrong.push_back(std::move(fault));
    }
  }
  if (!wrong.empty()) {
    findings.push_back({.severity = Severity::critical,
                        .id = "device-node-wrong",
                        .cause = list_some(wrong, "; "),
                        .cure = "remove the file, then reload the device's driver or run mknod"});
  }
  if (!missing.empty()) {
    findings.push_back({.severity = Severity::warning,
                        .id = "device-node-missing",
                        .cause = "the kernel has devices that /dev lacks: " + list_some(missing),
                        .cure = "reload the device's driver, or run mknod with the numbers that "
                                "sfabric probe --json gives"});
  }

  if (!channels.empty() && (!node.slurm || node.slurm->switch_selected())) {
    std::vector<std::string> names;
    names.reserve(channels.size());
    for (const DeviceNode& channel : channels) names.push_back(channel.name());
    findings.push_back({.severity = Severity::warning,
                        .id = "imex-host-channel",
                        .cause = "the host's " + std::string(kImexChannelFolder) + " holds " +
                                 list_some(names) + ", which any process outside a job can use",
                        .cure = "remove them, and whatever made them; steps get their own"});
  }
}

}  // namespace fabric
