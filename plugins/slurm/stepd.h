// What the plugins do alike in slurmstepd.
#pragma once

#include "api/step.h"

// Loads the core and tells it how Slurm is configured. Every plugin calls it before any fact.
int start_core_in_slurmstepd(void);

// Sends FABRIC_TASK_STARTS. A task that is refused exits here with the reason, since Slurm ignores
// the failure of an optional SPANK plugin.
void start_task_or_exit(enum fabric_plugin sender, uint32_t rank,
                        const struct fabric_environment* environment);

// Lets the core edit one of Slurm's environment arrays.
struct fabric_environment environment_of(char*** variables);
