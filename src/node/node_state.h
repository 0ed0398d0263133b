#pragma once

#include "node/resource.h"

namespace fabric {

// Throws Error if slurmd has accepted no settings, or the driver's files cannot be read.
NodeState read_accepted_node();

// The same, but without the switch plugin a step can do without slurmd's settings: the SPANK line
// may have been added since slurmd started.
NodeState read_node_for(const SlurmSetup& slurm);

}  // namespace fabric
