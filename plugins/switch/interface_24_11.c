// The hooks that are peculiar to Slurm 24.11 and 25.05.
#include <stdlib.h>

#include "slurm/prototypes.h"
#include "slurm/records.h"
#include "switch/controller.h"
#include "switch/job_data.h"
#include "switch/node.h"

void switch_p_pack_jobinfo(void* data, void* buffer, UNUSED uint16_t protocol) {
  job_data_pack(data, buffer);
}

int switch_p_unpack_jobinfo(void** data, void* buffer, UNUSED uint16_t protocol) {
  return job_data_unpack(data, buffer);
}

#if SLURM_AT_LEAST(25, 5)
void switch_p_free_jobinfo(void* job_record) { job_data_free(job_record); }
#endif

// Under stepmgr this runs in a slurmstepd, where the controller's layout check has not.
int switch_p_build_stepinfo(struct blob** data, UNUSED void* layout, void* step_record) {
  void* job_record = job_of_step(step_record);
  const char* mismatch = job_record_mismatch(job_record);
  if (mismatch != NULL) {
    slurm_error("slurm-fabric: built for another job record than this Slurm's: %s", mismatch);
    return SLURM_ERROR;
  }
  *data = job_data_for_step(*job_switch_slot(job_record));
  return SLURM_SUCCESS;
}

void switch_p_extern_stepinfo(struct blob** data, void* job_record) {
  *data = job_data_for_step(*job_switch_slot(job_record));
}

void switch_p_duplicate_stepinfo(struct blob* source, struct blob** copy) {
  *copy = duplicate_step_data(source);
}

void switch_p_free_stepinfo(struct blob* data) { free(data); }

void switch_p_pack_stepinfo(struct blob* data, void* buffer, UNUSED uint16_t protocol) {
  blob_pack(data, buffer);
}

int switch_p_unpack_stepinfo(struct blob** data, void* buffer, UNUSED uint16_t protocol) {
  return blob_unpack(data, buffer);
}

void switch_p_job_start(void* job_record) { controller_start(job_record); }

// Another thread may have dropped root by now, so the step ends when the plugin is unloaded.
void switch_p_extern_step_fini(UNUSED uint32_t job_id) {}
