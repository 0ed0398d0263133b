// Everything that the probes find on a node.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "inventory/drm.h"
#include "inventory/idxd.h"
#include "inventory/imex_driver.h"
#include "inventory/imex_tools.h"
#include "inventory/rdma.h"
#include "os/sys_dir.h"

namespace fabric {

struct ImexInventory {
  std::optional<uint32_t> major;
  ImexParameters parameters;
  ImexStatus status;
};

struct Inventory {
  ImexInventory imex;
  RdmaInventory rdma;
  IdxdInventory idxd;
  DrmInventory drm;
};

// Reads sysfs and procfs below the root, and runs nothing.
Inventory probe_files(const SysDir& root);

// Probes this node, and asks NVIDIA's programs if it has the IMEX driver.
Inventory probe_this_node();

// The same, but once in a process, so that slurmd's plugins share one probe.
std::shared_ptr<const Inventory> shared_inventory();

}  // namespace fabric
