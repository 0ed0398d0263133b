// What the plugins do alike in slurmctld.
#pragma once

// Loads the core, and has Slurm send fabric.conf to configless nodes. Every plugin may call it.
int start_core_in_slurmctld(void);
