// A container plugin, which has two of the options of pyxis and runs programs as the user in
// user_init. It runs /scratch/hook there.
#include <slurm/spank.h>
#include <sys/wait.h>
#include <unistd.h>

SPANK_PLUGIN(user_init, 1)

struct spank_option spank_options[] = {
    {.name = "container-image", .arginfo = "ANY", .usage = "As in pyxis.", .has_arg = 1},
    {.name = "container-name", .arginfo = "ANY", .usage = "As in pyxis.", .has_arg = 1},
    SPANK_OPTIONS_TABLE_END};

// With an argument, it holds each task long enough for slurmstepd to confine it.
int slurm_spank_task_init_privileged(spank_t spank, int count, char** arguments) {
  (void)spank, (void)arguments;
  return count > 0 ? usleep(500000) : 0;
}

int slurm_spank_user_init(spank_t spank, int count, char** arguments) {
  (void)spank, (void)count, (void)arguments;
  const pid_t child = fork();
  if (child == 0) {
    const uid_t user = geteuid();
    if (setreuid(user, user) == 0) execl("/scratch/hook", "hook", NULL);
    _exit(1);
  }
  return child > 0 && waitpid(child, NULL, 0) == child ? 0 : -1;
}
