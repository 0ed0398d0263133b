// Holds slurmstepd back between the return of srun and its report to the controller.
#include <slurm/spank.h>
#include <unistd.h>

SPANK_PLUGIN(slow_exit, 1)

int slurm_spank_exit(spank_t spank, int count, char** arguments) {
  (void)count, (void)arguments;
  if (spank_remote(spank)) sleep(1);
  return 0;
}
