// NVIDIA's and AMD's GPUs as the PCI bus has them, however they are split.
#pragma once

#include <vector>

#include "inventory/drm.h"

namespace fabric {

constexpr std::string_view kNvidiaGpuFolder = "/proc/driver/nvidia/gpus";

struct PciGpu {
  PciFunction pci;
  std::vector<DeviceNode> nodes;  // by which gres.conf names it, a MIG device or a partition of it
};

// In bus order.
std::vector<PciGpu> probe_pci_gpus(const SysDir& root, const DrmInventory& drm);

}  // namespace fabric
