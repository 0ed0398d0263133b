// Intel's DSA and IAA accelerators. Unknown strings are empty.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inventory/device_node.h"
#include "inventory/pci.h"

namespace fabric {

struct WorkQueue {
  std::string name;    // wq0.0
  std::string kind;    // dsa or iaa
  std::string device;  // dsa0 or iax1
  PciFunction pci;
  std::string state;
  std::string mode;  // shared or dedicated
  std::string type;  // user, kernel or none
  std::optional<DeviceNode> node;
  std::string reason;  // why it is not usable

  bool usable() const { return reason.empty(); }
};

struct Accelerator {
  std::string name;
  std::string kind;
  PciFunction pci;
  std::string state;
  std::string reason;  // why it has no usable queue
};

struct IdxdInventory {
  std::vector<Accelerator> devices;
  std::vector<WorkQueue> queues;
};

IdxdInventory probe_idxd(const SysDir& root);

}  // namespace fabric
