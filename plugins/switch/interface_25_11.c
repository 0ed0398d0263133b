// The hooks that are peculiar to Slurm 25.11 to 26.11.
#include <stdlib.h>

#include "api/controller.h"
#include "slurm/prototypes.h"
#include "slurm/records.h"
#include "switch/controller.h"
#include "switch/job_data.h"
#include "switch/node.h"

void switch_p_jobinfo_pack(void* data, void* buffer, UNUSED uint16_t protocol) {
  job_data_pack(data, buffer);
}

int switch_p_jobinfo_unpack(void** data, void* buffer, UNUSED uint16_t protocol) {
  return job_data_unpack(data, buffer);
}

void switch_p_jobinfo_free(void* job_record) { job_data_free(job_record); }

int switch_p_stepinfo_build(struct blob** data, void* job_data, UNUSED void* step_record) {
  *data = job_data_for_step(job_data);
  return SLURM_SUCCESS;
}

void switch_p_stepinfo_duplicate(struct blob* source, struct blob** copy) {
  *copy = duplicate_step_data(source);
}

void switch_p_stepinfo_free(struct blob* data) { free(data); }

void switch_p_stepinfo_pack(struct blob* data, void* buffer, UNUSED uint16_t protocol) {
  blob_pack(data, buffer);
}

int switch_p_stepinfo_unpack(struct blob** data, void* buffer, UNUSED uint16_t protocol) {
  return blob_unpack(data, buffer);
}

// Asks for step data and job_init in batch, interactive and extern steps too.
bool switch_p_setup_special_steps(void) { return true; }

int switch_p_job_start(void* job_record, bool test_only) {
  if (!test_only) {
    controller_start(job_record);
  } else if (!controller_can_start(job_record)) {
    set_job_reason(job_record, WAIT_NVIDIA_IMEX_CHANNELS);
    return SLURM_ERROR;
  }
  return SLURM_SUCCESS;
}

// For `scontrol show resources`.
uint32_t switch_p_job_channel(void* job_record, char* node) {
  if (job_record_mismatch(job_record) != NULL) return NO_VAL;
  struct blob* grant = job_data_for_step(*job_switch_slot(job_record));
  const uint32_t channel =
      grant != NULL ? fabric_grant_channel(grant->bytes, grant->size, node) : 0;
  free(grant);
  return channel != 0 ? channel : NO_VAL;
}

#if SLURM_AT_LEAST(26, 5)
void switch_p_stepmgr_init(void) {}
void switch_p_stepmgr_fini(UNUSED uint32_t job_id) {}
#else
// Another thread may have dropped root by now, so the step ends when the plugin is unloaded.
void switch_p_extern_step_fini(UNUSED uint32_t job_id) {}
#endif
