// The switch plugin in slurmstepd. node.c also has the hooks that every release calls there.
#pragma once

#include "switch/blob.h"

int node_init(void);

// Slurm copies a step's data from its signed credential before it calls any other hook. In the
// other programs this is just a copy.
struct blob* duplicate_step_data(const struct blob* blob);
