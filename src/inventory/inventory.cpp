#include "inventory/inventory.h"

#include <mutex>

namespace fabric {
namespace {

constinit std::mutex shared_mutex;
constinit std::shared_ptr<const Inventory> shared;

}  // namespace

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
  const std::lock_guard lock(shared_mutex);
  if (!shared) shared = std::make_shared<const Inventory>(probe_this_node());
  return shared;
}

void forget_shared_inventory() {
  const std::lock_guard lock(shared_mutex);
  shared.reset();
}

}  // namespace fabric
