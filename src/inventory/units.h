// The pieces of hardware that Slurm hands out as GRES.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "inventory/inventory.h"

namespace fabric {

struct Unit {
  std::string name;  // mlx5_1, wq0.0 or renderD129
  std::string type;  // Type= in gres.conf
  PciFunction pci;   // with the NUMA node and the nearby CPUs
  uint32_t shares = 1;
  std::vector<DeviceNode> nodes;         // its own; the first identifies it in gres.conf
  std::vector<DeviceNode> common_nodes;  // rdma_cm or kfd, which stay out of gres.conf
  std::vector<uint32_t> ports;           // rdma only; see active_ports()
};

// The units of one of kGresNames, in the order of their PCI addresses, which reboots do not change.
// The state of links plays no part. A unit whose first node is in `withheld` is left out.
std::vector<Unit> units_of(std::string_view gres, const Inventory& inventory, const Config& config,
                           const std::set<std::string>& withheld = {});

}  // namespace fabric
