// What the plugins do alike in slurmstepd.
#pragma once

#include "api/step.h"

// Keeps the reason for a failure, for a later hook to tell the user. Returns the result.
int refuse_on_failure(int result);

// Gives the step its view and its fence, as far as that can be done before its tasks are forked.
// A failure is kept as a refusal.
int prepare_step(void);

// Lets the core edit one of Slurm's environment arrays.
struct fabric_environment environment_of(char*** variables);
