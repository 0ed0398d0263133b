// Runs every family's probe.
#pragma once

#include "families/family.h"

namespace fabric {

// Reads sysfs and procfs below the root, and runs nothing.
Inventory probe_files(const SysDir& root);

// Probes this node, and asks NVIDIA's programs if it has the IMEX driver.
Inventory probe_this_node();

// The same, but once in a process, so that slurmd's plugins share one probe.
const Inventory& shared_inventory();

}  // namespace fabric
