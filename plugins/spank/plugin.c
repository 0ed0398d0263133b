// spank_fabric: reaches the steps and the moments that the switch interface does not.
#include <stdio.h>
#include <string.h>

#include "api/slurmd.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/stepd.h"

SPANK_PLUGIN(fabric, 1)

static bool active;
static uint32_t step_id;

static int take_channel_option(UNUSED int id, const char* value, int remote) {
  if (!remote) return load_core() < 0 ? -1 : log_failure(fabric_check_channel_option(value));
  refuse_on_failure(fabric_step_choose_channel(value));
  return ESPANK_SUCCESS;
}

static struct spank_option channel_option = {
    .name = "imex-channel",
    .arginfo = "K|none",
    .usage = "Give the step the job's K-th IMEX channel, counting from 1, or none.",
    .has_arg = 1,
    .cb = take_channel_option,
};

static int offer_channel_option(spank_t spank) {
  return spank_option_register(spank, &channel_option) == ESPANK_SUCCESS ? 0 : -1;
}

int slurm_spank_init(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  switch (spank_context()) {
    case S_CTX_SLURMD:
      if (load_core() < 0) return -1;
      fabric_slurmd_note_spank();
      return start_core_in_slurmd();
    case S_CTX_REMOTE:
      return load_core() < 0 ? -1 : offer_channel_option(spank);
    case S_CTX_LOCAL:
      return offer_channel_option(spank);
    default:
      return ESPANK_SUCCESS;
  }
}

// spank_setenv clears 256 KiB each time, and a batch script's steps inherit the right values.
static int set_variable(void* spank, const char* name, const char* value) {
  if (value == NULL) return spank_unsetenv(spank, name);
  char present[16];
  const bool is_set = spank_getenv(spank, name, present, sizeof present) == ESPANK_SUCCESS &&
                      strcmp(present, value) == 0;
  return is_set ? ESPANK_SUCCESS : spank_setenv(spank, name, value, 1);
}

// The extern step has no task to refuse, and ssh sessions would join it unfenced. So it fails,
// and Slurm requeues or cancels the job, but would not tell a waiting srun or salloc why.
static int fail_extern_step(spank_t spank) {
  char message[1024];
  snprintf(message, sizeof message, "slurm-fabric: %s", fabric_last_error());
  slurm_error("%s", message);
#if SLURM_AT_LEAST(26, 5)
  slurm_step_id_t job = SLURM_STEP_ID_INITIALIZER;
  spank_get_item(spank, S_JOB_ID, &job.job_id);
#else
  uint32_t job = 0;
  spank_get_item(spank, S_JOB_ID, &job);
#endif
  slurm_notify_job(job, message);
  return -1;
}

// A failure in this hook would drain the node, so it is kept for the tasks to report.
int slurm_spank_init_post_opt(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  if (spank_context() != S_CTX_REMOTE) return ESPANK_SUCCESS;
  // The line may have been added to plugstack.conf since slurmd started.
  active = fabric_stepd_init() == 0 || switch_fabric_selected();
  if (!active) return ESPANK_SUCCESS;
  fabric_step_note_spank();
  spank_get_item(spank, S_JOB_STEPID, &step_id);
  refuse_on_failure(fabric_step_locate_cgroup());
  if (step_id == SLURM_EXTERN_CONT) return ESPANK_SUCCESS;

  const bool switch_skips_step = !SLURM_AT_LEAST(25, 11) && (step_id == SLURM_BATCH_SCRIPT ||
                                                             step_id == SLURM_INTERACTIVE_STEP);
  if (switch_skips_step) {
    uint32_t job_id = 0;
    uid_t user_id = 0;
    spank_get_item(spank, S_JOB_ID, &job_id);
    spank_get_item(spank, S_JOB_UID, &user_id);
    refuse_on_failure(fabric_step_take_grant_from_extern_step(job_id, user_id));
  }
  const struct fabric_environment environment = {.context = spank, .set = set_variable};
  refuse_on_failure(fabric_step_export_channel(&environment));
  // Before the view: other plugins run a user's programs even if that cannot be made.
  refuse_on_failure(fabric_step_fence_if_safe_early());
  // job_init is the better place where there is one: it follows all other plugins' host mounts.
  if (switch_skips_step || !switch_fabric_selected()) prepare_step();
  return ESPANK_SUCCESS;
}

// In the task, as root, after any namespace plugin's join. Failure is left for task_init to report:
// a task that ended now, while Slurm moves it to its cgroup, would leave that cgroup behind.
int slurm_spank_task_init_privileged(UNUSED spank_t spank, UNUSED int count,
                                     UNUSED char** arguments) {
  if (active) refuse_on_failure(fabric_step_enter_task_view());
  return ESPANK_SUCCESS;
}

// In slurmstepd, after Slurm has attached its device programs and before any task goes on.
int slurm_spank_task_post_fork(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  if (!active) return ESPANK_SUCCESS;
  // Without its settings the core cannot tell whether the node needs a fence.
  const bool failed = fabric_stepd_init() < 0 || refuse_on_failure(fabric_step_fence()) < 0;
  return failed && step_id == SLURM_EXTERN_CONT ? fail_extern_step(spank) : ESPANK_SUCCESS;
}

int slurm_spank_task_init(spank_t spank, UNUSED int count, UNUSED char** arguments) {
  if (!active) return ESPANK_SUCCESS;
  uint32_t rank = 0;
  spank_get_item(spank, S_TASK_GLOBAL_ID, &rank);
  return log_failure(fabric_step_admit_task(rank == 0));
}

int slurm_spank_exit(UNUSED spank_t spank, UNUSED int count, UNUSED char** arguments) {
  // As an extern step ends, another thread of Slurm's may have given up root for the process.
  if (active && step_id != SLURM_EXTERN_CONT) log_failure(fabric_step_end());
  return ESPANK_SUCCESS;
}
