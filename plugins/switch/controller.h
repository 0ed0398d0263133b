// The switch plugin in slurmctld. Slurm holds its job lock for all but the first two of these.
#pragma once

#include <stdbool.h>

int controller_init(void);
bool is_controller(void);

bool controller_can_start(void* job_record);
void controller_start(void* job_record);
void controller_complete(void* job_record);
