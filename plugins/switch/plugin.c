// switch/fabric: its identity, and the hooks outside slurmstepd that are alike in every release.
#include "api/controller.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/slurmctld.h"
#include "switch/controller.h"
#include "switch/node.h"

const char plugin_name[] = "slurm-fabric IMEX channel plugin";
const char plugin_type[] = "switch/fabric";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;
// Saved state carries this, so it must never change. Slurm's own plugins count up from 100.
const uint32_t plugin_id = 0xfab1;

// slurmd and srun load every switch plugin that is installed.
int init(void) {
  const bool in_daemon = in_slurmctld() || in_slurmd() || in_slurmstepd();
  if (!in_daemon || !switch_fabric_selected()) return SLURM_SUCCESS;
  if (in_slurmstepd()) return node_init();
  if (in_slurmctld()) return start_core_in_slurmctld() < 0 ? SLURM_ERROR : controller_init();
  return load_core() < 0 ? SLURM_ERROR : start_core_in_slurmd();
}

void fini(void) {
  if (is_controller()) fabric_controller_fini();
}

int switch_p_save(void) { return log_failure(fabric_controller_save()); }

// Even when Slurm is told to start afresh, the old jobs' processes may be alive.
int switch_p_restore(UNUSED bool recover) { return log_failure(fabric_controller_restore()); }

void switch_p_job_complete(void* job_record) {
  if (is_controller()) controller_complete(job_record);
}

int switch_p_job_step_complete(UNUSED struct blob* data, UNUSED char* nodes) {
  return SLURM_SUCCESS;
}
