#include "inventory/pci_gpus.h"

#include <algorithm>
#include <map>

#include "inventory/attribute.h"

namespace fabric {
namespace {

constexpr uint32_t kNvidiaMajor = 195;

// An NVSwitch is a bridge. AMD's plain VGA class is left to amdgpu, since old BMCs have it too.
bool is_gpu(uint32_t vendor, uint32_t pci_class) {
  const bool computes = pci_class == 0x0302 || pci_class == 0x0380 || pci_class == 0x1200;
  if (vendor == kVendorNvidia) return computes || pci_class == 0x0300;
  return vendor == kVendorAmd && computes;
}

}  // namespace

std::vector<PciGpu> probe_pci_gpus(const SysDir& root, const DrmInventory& drm) {
  const SysDir bus = root.dir("sys/bus/pci/devices");
  std::map<std::string, std::vector<DeviceNode>> nodes_at;
  for (const std::string& address : bus.names()) {
    const uint32_t pci_class = read_number(bus, address + "/class").value_or(0) >> 8;
    if (is_gpu(kVendorNvidia, pci_class) &&
        is_gpu(read_number(bus, address + "/vendor").value_or(0), pci_class))
      nodes_at[address];
  }
  const SysDir nvidia = root.dir(kNvidiaGpuFolder);
  for (const std::string& address : nvidia.children()) {
    const auto information = nvidia.content(address + "/information", kLargestTable);
    const auto number = parse_keyed_number(information.value_or(""), "Device Minor");
    if (!number) continue;
    nodes_at[address].push_back({.path = "/dev/nvidia" + std::to_string(*number),
                                 .number = DeviceNumber{kNvidiaMajor, *number}});
  }
  for (const Gpu& gpu : drm.gpus) {
    const bool is_amdgpu = gpu.kfd_node || gpu.pci.driver == "amdgpu";
    if (is_amdgpu || nodes_at.contains(gpu.pci.address))
      nodes_at[gpu.pci.address].push_back(gpu.node);
  }

  std::vector<PciGpu> gpus;
  for (auto& [address, nodes] : nodes_at) {
    if (!is_pci_address(address)) continue;
    gpus.push_back({.pci = read_pci_function(bus.dir(address)), .nodes = std::move(nodes)});
    gpus.back().pci.address = address;
  }
  std::ranges::sort(gpus, in_bus_order, &PciGpu::pci);
  return gpus;
}

}  // namespace fabric
