#include "slurm/stepd.h"

#include "slurm/prototypes.h"

int refuse_on_failure(int result) {
  if (result < 0) fabric_step_refuse();
  return result;
}

int prepare_step(void) {
  const uint32_t channel = fabric_step_channel();
  if (fabric_step_may_enter_view_early() &&
      refuse_on_failure(fabric_setup_imex_channel(channel)) < 0) {
    return -1;
  }
  return refuse_on_failure(fabric_step_fence_if_safe_early());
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
  return (struct fabric_environment){variables, get_variable, set_variable};
}
