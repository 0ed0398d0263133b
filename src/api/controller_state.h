// What the entry points for switch/fabric and node_features/fabric share in slurmctld.
#pragma once

#include <memory>

#include "channels/allocator.h"
#include "registration/node_memory.h"

namespace fabric {

// Each is null unless its plugin is on.
struct ControllerState {
  Allocator* allocator = nullptr;
  std::unique_ptr<NodeMemory> memory;
};

// Never destroyed, since Slurm's threads may still call while the process exits.
inline ControllerState& controller_state() {
  static ControllerState* const instance = new ControllerState;
  return *instance;
}

}  // namespace fabric
