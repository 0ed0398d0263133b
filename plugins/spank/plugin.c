// spank_fabric: reaches the steps and the moments that the switch interface does not.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "api/slurmd.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/step_record.h"
#include "slurm/stepd.h"

SPANK_PLUGIN(fabric, 1)

// Slurm goes on calling an optional plugin that has failed to start.
static bool has_core;

static int take_channel_option(UNUSED int id, const char* value, int remote) {
  if (!remote) return load_core() < 0 ? -1 : log_failure(fabric_check_channel_option(value));
  fabric_step_note_channel_option(value);
  return ESPANK_SUCCESS;
}

static struct spank_option channel_option = {
    .name = "imex-channel",
    .arginfo = "K|none",
    .usage = "Give the step the job's K-th IMEX channel, counting from 1, or none.",
    .has_arg = 1,
    .cb = take_channel_option,
};

static int register_channel_option(spank_t spank) {
  return spank_option_register(spank, &channel_option) == ESPANK_SUCCESS ? 0 : -1;
}

int slurm_spank_init(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  switch (spank_context()) {
    case S_CTX_SLURMD:
      if (load_core() < 0) return -1;
      fabric_slurmd_note_spank();
      return start_core_in_slurmd();
    case S_CTX_REMOTE:
      has_core = start_core_in_slurmstepd() == 0;
      return has_core ? register_channel_option(spank) : -1;
    case S_CTX_LOCAL:
      return register_channel_option(spank);
    default:
      return ESPANK_SUCCESS;
  }
}

static const char* get_variable(void* spank, const char* name) {
  char** variables = NULL;
  spank_get_item(spank, S_JOB_ENV, &variables);
  return variables != NULL ? slurm_getenvp(variables, name) : NULL;
}

static int set_variable(void* spank, const char* name, const char* value) {
  return value != NULL ? spank_setenv(spank, name, value, 1) : spank_unsetenv(spank, name);
}

// spank_setenv clears 256 KiB each time, so it serves only a build that has no record layout.
static struct fabric_environment environment_in(spank_t spank) {
  char*** variables = variables_of_step(spank);
  if (variables != NULL) return environment_of(variables);
  return (struct fabric_environment){.context = spank, .get = get_variable, .set = set_variable};
}

// Slurm finds any plugin's option by its name.
static bool has_option(spank_t spank, char* name) {
  return spank_option_getopt(spank, &(struct spank_option){.name = name}, NULL) == ESPANK_SUCCESS;
}

// pyxis starts one container for all of a step's tasks, from whichever comes first.
static bool uses_pyxis(void* spank) {
  return has_option(spank, "container-image") || has_option(spank, "container-name") ||
         get_variable(spank, "PYXIS_CONTAINER_IMAGE") != NULL ||
         get_variable(spank, "PYXIS_CONTAINER_NAME") != NULL;
}

static int tell_core(enum fabric_step_event event, const struct fabric_environment* environment,
                     const struct fabric_task* task) {
  if (!has_core) return -1;
  return log_failure(fabric_step_handle(event, FABRIC_SPANK_PLUGIN, environment, task));
}

static enum fabric_step_kind kind_of(uint32_t step_id) {
  if (step_id == SLURM_EXTERN_CONT) return FABRIC_EXTERN_STEP;
  const bool batch = step_id == SLURM_BATCH_SCRIPT || step_id == SLURM_INTERACTIVE_STEP;
  return batch ? FABRIC_BATCH_STEP : FABRIC_SRUN_STEP;
}

static uint32_t id_of(spank_t spank, spank_item_t item) {
  uint32_t id = 0;
  spank_get_item(spank, item, &id);
  return id;
}

// The extern step has no task to refuse, and ssh sessions would join it unfenced. Slurm would not
// tell a waiting srun or salloc why it failed, and ignores the failure of an optional plugin.
static void stop_job(uint32_t job_id) {
  char message[1024];
  snprintf(message, sizeof message, "slurm-fabric: %s", fabric_last_error());
  slurm_notify_job(job_named(job_id), message);
  if (slurm_requeue(job_named(job_id), JOB_LAUNCH_FAILED) != SLURM_SUCCESS)
    slurm_kill_job(job_named(job_id), SIGKILL, 0);
}

int slurm_spank_init_post_opt(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  if (!has_core) return ESPANK_SUCCESS;
  fabric_step_note_kind(kind_of(id_of(spank, S_JOB_STEPID)));
  fabric_step_note_job(id_of(spank, S_JOB_ID), id_of(spank, S_JOB_UID), id_of(spank, S_JOB_NNODES));
  note_step_record_of(spank);
  const struct fabric_environment environment = environment_in(spank);
  return tell_core(FABRIC_STEP_PREPARES, &environment, NULL);
}

int slurm_spank_task_init_privileged(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  const struct fabric_task task = {
      .local_rank = id_of(spank, S_TASK_ID), .shares_a_container = uses_pyxis, .context = spank};
  return tell_core(FABRIC_TASK_ENTERS, NULL, &task);
}

int slurm_spank_task_post_fork(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  const int result = tell_core(FABRIC_STEP_CONFINED, NULL, NULL);
  if (result < 0 && has_core) stop_job(id_of(spank, S_JOB_ID));
  return result;
}

int slurm_spank_task_init(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  if (!has_core) _exit(1);
  const struct fabric_environment environment = environment_in(spank);
  start_task_or_exit(FABRIC_SPANK_PLUGIN, id_of(spank, S_TASK_GLOBAL_ID), &environment);
  return ESPANK_SUCCESS;
}

int slurm_spank_exit(UNUSED spank_t spank, UNUSED int count, UNUSED char** arguments) {
  tell_core(FABRIC_STEP_ENDS, NULL, NULL);
  return ESPANK_SUCCESS;
}
