// Everything that the probes find on a node.
#pragma once

#include <cstdint>
#include <optional>

#include "inventory/drm.h"
#include "inventory/idxd.h"
#include "inventory/imex_driver.h"
#include "inventory/imex_tools.h"
#include "inventory/pci_gpus.h"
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
  std::vector<PciGpu> gpus;
  ReadFailures failures;  // the values of these files are unknown above
};

}  // namespace fabric
