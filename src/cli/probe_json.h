#pragma once

#include <string>

#include "inventory/inventory.h"

namespace fabric {

// The keys are a promise; sfabric(1) lists them.
std::string inventory_json(const Inventory& inventory);

}  // namespace fabric
