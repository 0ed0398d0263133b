// The plugins do not link the core. srun, salloc and sbatch load some of them, and seldom need it.
#pragma once

// Must succeed before any fabric_ function is called. Sends the core's log to Slurm's.
int load_core(void);

// Logs fabric_last_error() if the result is a failure, and returns the result.
int log_failure(int result);
