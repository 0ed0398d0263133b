#include "families/probe.h"

namespace fabric {

Inventory probe_files(const SysDir& root) {
  Inventory inventory;
  const SysDir tolerant_root = root.noting_failures_in(inventory.failures);
  for (const Family& family : all_families()) {
    if (family.probe != nullptr) family.probe(tolerant_root, inventory);
  }
  return inventory;
}

Inventory probe_this_node() {
  Inventory inventory = probe_files(SysDir::open_root());
  if (inventory.imex.major) inventory.imex.status = ask_imex_tools();
  return inventory;
}

const Inventory& shared_inventory() {
  static const Inventory inventory = probe_this_node();
  return inventory;
}

}  // namespace fabric
