// Which of Slurm's programs has loaded the plugin, and how it is configured.
#pragma once

#include <stdbool.h>

#include "api/fabric.h"

bool in_slurmctld(void);
bool in_slurmd(void);
bool in_slurmstepd(void);

bool switch_fabric_selected(void);

// For slurmctld and slurmd. The result lasts until the next call.
const struct fabric_slurm_setup* daemon_setup(void);

// Starts the core in slurmd, and logs a failure. Every plugin may call it; the work is done once.
int start_core_in_slurmd(void);
