#pragma once

// Sends the core's log to Slurm's.
void log_to_slurm(void);

// Logs fabric_last_error() if the result is a failure, and returns the result.
int log_failure(int result);
