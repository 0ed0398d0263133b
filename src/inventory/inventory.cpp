#include "inventory/inventory.h"

namespace fabric {

Inventory probe_files(const SysDir& root) {
  return {
      .imex = {find_imex_major(root), read_imex_parameters(root)},
      .rdma = probe_rdma(root),
      .idxd = probe_idxd(root),
      .drm = probe_drm(root),
  };
}

Inventory probe_this_node() {
  Inventory inventory = probe_files(SysDir::open_root());
  if (inventory.imex.major) inventory.imex.status = ask_imex_tools();
  return inventory;
}

std::shared_ptr<const Inventory> shared_inventory() {
  static const auto inventory = std::make_shared<const Inventory>(probe_this_node());
  return inventory;
}

}  // namespace fabric
