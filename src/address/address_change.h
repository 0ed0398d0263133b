// Changes an interface's address in steps that can be shown first, and taken back.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "address/hardware_address.h"

namespace fabric {

struct ChangeStep {
  std::string description;
  std::function<void()> apply;
};

struct AddressChange {
  std::vector<ChangeStep> steps;  // none if the address is already right
  // For each number of finished steps, what puts the old state back when the next one fails.
  std::vector<std::vector<ChangeStep>> undo;
};

// Touches nothing. Throws Error if the change cannot be made.
AddressChange plan_address_change(const InfinibandInterface& interface,
                                  const HardwareAddress& address);

// Throws Error, which says whether the old state is back.
void apply_address_change(const AddressChange& change);

}  // namespace fabric
