// Render nodes, and AMD's view of them in the KFD topology. Unknown strings are empty.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inventory/device_node.h"
#include "inventory/pci.h"

namespace fabric {

struct Gpu {
  uint32_t render_minor = 0;
  DeviceNode node;
  std::string card;  // the primary node of the same device: "card1"
  PciFunction pci;
  std::optional<uint32_t> kfd_node;
  std::string gfx_target;             // "gfx942"
  std::optional<uint32_t> partition;  // if the package is split
};

struct DrmInventory {
  std::vector<Gpu> gpus;
  // amdgpu makes a render node for every partition that a package could have. These are the ones
  // that the present mode does not use.
  std::vector<DeviceNode> idle_partitions;
  std::optional<DeviceNode> kfd;
};

constexpr const char* kIdlePartitionReason = "the GPU's partition mode does not use it";

DrmInventory probe_drm(const SysDir& root);

// Where the GPU behind "renderD129" is now, even if that is a partition. Empty if it is on no bus.
std::string render_node_address(const SysDir& root, const std::string& name);

}  // namespace fabric
