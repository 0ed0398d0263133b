// Gives powered-down nodes back the features that Slurm dropped as it started or reconfigured.
#pragma once

// No hook comes once Slurm has loaded its nodes, so a thread asks the controller as any client
// would.
void start_restoring_features(void);
