#include "slurm/stepd.h"

#include <unistd.h>

#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/setup.h"

int start_core_in_slurmstepd(void) {
  if (load_core() < 0) return SLURM_ERROR;
  const struct fabric_slurm_setup setup = slurm_setup_from_conf(&slurm_conf);
  fabric_step_note_setup(&setup);
  return SLURM_SUCCESS;
}

void start_task_or_exit(enum fabric_plugin sender, uint32_t rank,
                        const struct fabric_environment* environment) {
  const struct fabric_task task = {.is_first = rank == 0};
  if (log_failure(fabric_step_handle(FABRIC_TASK_STARTS, sender, environment, &task)) < 0) _exit(1);
}

static const char* get_variable(void* context, const char* name) {
  return slurm_getenvp(*(char***)context, name);
}

static int set_variable(void* context, const char* name, const char* value) {
  char*** variables = context;
  if (value != NULL) return slurm_env_array_overwrite(variables, name, value) ? 0 : -1;
  if (*variables != NULL) slurm_unsetenvp(*variables, name);
  return 0;
}

struct fabric_environment environment_of(char*** variables) {
  return (struct fabric_environment){
      .context = variables, .get = get_variable, .set = set_variable};
}
