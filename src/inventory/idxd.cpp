#include "inventory/idxd.h"

#include <algorithm>

#include "inventory/attribute.h"
#include "os/text.h"

namespace fabric {
namespace {

// `family` is the kernel's name for the kind: dsa or iax.
DeviceNode read_queue_node(const SysDir& root, const SysDir& queue, const std::string& family) {
  DeviceNode node{
      .path = "/dev/" + family + "/" + queue.name(),
      .number = read_as(parse_device_number, queue, family + "!" + queue.name() + "/dev")};
  if (node.number) return node;
  const auto driver = find_character_major(root, family);
  const auto index = read_number(queue, "cdev_minor");
  if (driver && index) node.number = {*driver, *index};
  return node;
}

std::string why_unusable(const WorkQueue& queue) {
  if (queue.state.empty()) return "its state cannot be read";
  if (queue.state != "enabled") return "it is " + queue.state;
  if (queue.type.empty()) return "its type cannot be read";
  if (queue.type != "user") return "its type is " + queue.type + ", not user";
  return "";
}

std::string why_no_queue(const SysDir& device) {
  if (read_number(device, "pasid_enabled") == 0) {
    return "user queues need shared virtual addressing; boot with intel_iommu=on,sm_on";
  }
  return "it has no enabled user work queue; configure one with accel-config";
}

void read_accelerator(const SysDir& root, const SysDir& folder, const std::string& family,
                      IdxdInventory& idxd) {
  Accelerator device{
      .name = folder.name(),
      .kind = family == "iax" ? "iaa" : "dsa",
      .pci = read_pci_function(find_pci_folder(folder.dir("."))),
      .state = read_text(folder, "state"),
  };
  if (!device.pci.numa_node) device.pci.numa_node = read_number(folder, "numa_node");

  bool any_usable = false;
  for (const std::string& name : folder.children()) {
    if (!name.starts_with("wq") || !is_plain_name(name)) continue;
    const SysDir files = folder.dir(name);
    WorkQueue queue{.name = name,
                    .kind = device.kind,
                    .device = device.name,
                    .pci = device.pci,
                    .state = read_text(files, "state"),
                    .mode = read_text(files, "mode"),
                    .type = read_text(files, "type")};
    queue.reason = why_unusable(queue);
    if (queue.usable()) queue.node = read_queue_node(root, files, family);
    any_usable = any_usable || queue.usable();
    idxd.queues.push_back(std::move(queue));
  }
  if (!any_usable) device.reason = why_no_queue(folder);
  idxd.devices.push_back(std::move(device));
}

}  // namespace

IdxdInventory probe_idxd(const SysDir& root) {
  IdxdInventory idxd;
  const SysDir bus = root.dir("sys/bus/dsa/devices");
  for (const std::string& name : bus.children()) {
    const std::string family = name.substr(0, 3);
    if ((family != "dsa" && family != "iax") || !parse_numbered_name(name, family)) continue;
    if (const SysDir folder = bus.dir(name)) read_accelerator(root, folder, family, idxd);
  }
  std::stable_sort(
      idxd.queues.begin(), idxd.queues.end(),
      [](const WorkQueue& a, const WorkQueue& b) { return natural_less(a.name, b.name); });
  return idxd;
}

}  // namespace fabric
