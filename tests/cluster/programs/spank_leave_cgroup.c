// While /scratch/stray exists, moves each slurmstepd to the root cgroup, where no step is expected.
#include <slurm/spank.h>
#include <stdio.h>
#include <unistd.h>

SPANK_PLUGIN(leave_cgroup, 1)

int slurm_spank_init(spank_t spank, int count, char** arguments) {
  (void)count, (void)arguments;
  if (!spank_remote(spank) || access("/scratch/stray", F_OK) != 0) return 0;
  FILE* members = fopen("/sys/fs/cgroup/cgroup.procs", "we");
  return members != NULL && fputs("0", members) >= 0 && fclose(members) == 0 ? 0 : -1;
}

// Slurm may have moved it back meanwhile.
int slurm_spank_task_post_fork(spank_t spank, int count, char** arguments) {
  return slurm_spank_init(spank, count, arguments);
}
