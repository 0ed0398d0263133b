#include "switch/node.h"

#include <pthread.h>
#include <unistd.h>

#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/step_record.h"
#include "slurm/stepd.h"

static bool in_step;
static _Thread_local bool forks_the_tasks;

static int tell_core(enum fabric_step_event event) {
  return log_failure(fabric_step_handle(event, FABRIC_SWITCH_PLUGIN, NULL, NULL));
}

// The switch interface has no hook once a step has its cgroup, and none in a batch script's task.
// Without the SPANK line, the fork itself must serve as both.
static void before_fork(void) {
  if (forks_the_tasks) tell_core(FABRIC_STEP_CONFINED);
}

// Slurm drains the node if a task exits before it has been put in its cgroup. So a refused one
// lives on, and fails when it tries to start its program.
static void in_forked_task(void) {
  if (!forks_the_tasks) return;
  forks_the_tasks = false;
  if (tell_core(FABRIC_TASK_ENTERS) < 0 && log_failure(fabric_task_forbid_exec()) < 0) _exit(1);
}

int node_init(void) {
  if (start_core_in_slurmstepd() < 0) return SLURM_ERROR;
  in_step = forks_the_tasks = true;
  return pthread_atfork(before_fork, NULL, in_forked_task) == 0 ? SLURM_SUCCESS : SLURM_ERROR;
}

// Not every release calls a hook at the end of every kind of step.
__attribute__((destructor)) static void end_step(void) {
  if (in_step) fabric_step_handle(FABRIC_STEP_ENDS, FABRIC_SWITCH_PLUGIN, NULL, NULL);
}

struct blob* duplicate_step_data(const struct blob* blob) {
  if (in_step) fabric_step_begin(blob != NULL ? blob->bytes : "", blob != NULL ? blob->size : 0);
  return blob_copy(blob);
}

int switch_p_job_preinit(UNUSED void* step) {
  fabric_step_note_kind(FABRIC_SRUN_STEP);
  return SLURM_SUCCESS;
}

int switch_p_job_init(UNUSED void* step) { return tell_core(FABRIC_STEP_PREPARES); }

int switch_p_job_attach(UNUSED struct blob* data, char*** variables, UNUSED uint32_t node_id,
                        UNUSED uint32_t local_rank, UNUSED uint32_t node_count,
                        UNUSED uint32_t task_count, uint32_t rank) {
  const struct fabric_environment environment = environment_of(variables);
  start_task_or_exit(FABRIC_SWITCH_PLUGIN, rank, &environment);
  return SLURM_SUCCESS;
}

// A failure here would drain the node, for the sake of a file that the next job removes.
int switch_p_job_postfini(UNUSED void* step) {
  tell_core(FABRIC_STEP_ENDS);
  return SLURM_SUCCESS;
}

int switch_p_fs_init(void* step) {
  // The extern step has no GRES of its own. This has the GRES plugins report the job's.
  gres_g_job_set_env(step, 0);
  note_step_record(step);
  return tell_core(FABRIC_JOB_NAMESPACE);
}
