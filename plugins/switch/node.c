#include "switch/node.h"

#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/stepd.h"

static bool in_step;
// Only srun's steps get job_preinit, and only they get job_attach.
static bool will_attach;

void node_init(void) {
  in_step = true;
  refuse_on_failure(fabric_stepd_init());
}

// Not every release calls a hook at the end of every kind of step.
__attribute__((destructor)) static void end_step(void) {
  if (in_step) fabric_step_end();
}

struct blob* duplicate_step_data(const struct blob* blob) {
  if (in_step && blob != NULL) {
    log_failure(fabric_step_take_grant(blob->bytes, blob->size));
  } else if (in_step && !SLURM_AT_LEAST(25, 11) && !fabric_step_expects_spank() &&
             fabric_step_may_enter_view_early()) {
    // A batch or interactive step, for which this is the last call: hide the host's channels.
    log_failure(fabric_setup_imex_channel(0));
  }
  return blob_copy(blob);
}

int switch_p_job_preinit(UNUSED void* step) {
  will_attach = true;
  return SLURM_SUCCESS;
}

// Failing here shows the user nothing and, in a batch step, drains the node. So a refusal is left
// to a later hook if there is one. With none, only a fault of the node's stops the step.
int switch_p_job_init(UNUSED void* step) {
  const int result = prepare_step();
  if (will_attach || fabric_step_has_spank()) return SLURM_SUCCESS;
  log_failure(fabric_step_require_no_refusal());
  return result;
}

int switch_p_job_attach(UNUSED struct blob* data, char*** variables, UNUSED uint32_t node_id,
                        UNUSED uint32_t local_rank, UNUSED uint32_t node_count,
                        UNUSED uint32_t task_count, uint32_t rank) {
  if (fabric_step_has_spank()) return SLURM_SUCCESS;
  const struct fabric_environment environment = environment_of(variables);
  if (log_failure(fabric_step_admit_task(rank == 0)) < 0) return SLURM_ERROR;
  return log_failure(fabric_step_export_channel(&environment));
}

int switch_p_job_postfini(UNUSED void* step) {
  log_failure(fabric_step_end());
  return SLURM_SUCCESS;
}

// Called in a child of the extern step, inside the namespace that the job's steps and adopted ssh
// sessions join. Failing would drain the node, and each step sees to its own view in any case.
int switch_p_fs_init(void* step) {
  // The extern step has no GRES of its own. This has the GRES plugins report the job's.
  gres_g_job_set_env(step, 0);
  log_failure(fabric_step_mount_job_view());
  return SLURM_SUCCESS;
}
