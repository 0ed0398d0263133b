#include "slurm/records.h"

#include <string.h>

#include "slurm/layout.h"
#include "slurm/prototypes.h"

static const uint32_t job_magic = 0xf0b7392c;

const char* job_record_mismatch(void* record) {
  if (slurm_xsize(record) != layout.job_size) return "its size differs";
  if (*number_at(record, layout.magic) != job_magic) return "its magic number has moved";
  return NULL;
}

const char* controller_record_mismatch(void* record, bool nodes_are_set) {
  const char* mismatch = job_record_mismatch(record);
  if (mismatch != NULL) return mismatch;
  if (find_job_record(*number_at(record, layout.job_id)) != record) return "its job id has moved";
  const uintptr_t slot = (uintptr_t)*job_switch_slot(record);
  if (slot != 0 && !fabric_is_grant_handle(slot)) return "the switch plugin's field is not ours";

  void* resources = *pointer_at(record, layout.job_resrcs);
  if (resources != NULL && slurm_xsize(resources) != layout.resources_size) {
    return "the size of its resources differs";
  }
  if (nodes_are_set) {
    const char* nodes = job_nodes(record);
    const char* chosen = job_chosen_nodes(record);
    if (nodes == NULL || chosen == NULL || strcmp(nodes, chosen) != 0)
      return "its nodes have moved";
  }
  return NULL;
}

struct fabric_job read_job(void* record) {
  const uint32_t state = *number_at(record, layout.job_state);
  const uint32_t base_state = state & JOB_STATE_BASE;
  const uint32_t task = *number_at(record, layout.array_task_id);
  return (struct fabric_job) {
    .id = *number_at(record, layout.job_id), .het_id = *number_at(record, layout.het_job_id),
    .user_id = *number_at(record, layout.user_id),
    .running = base_state == JOB_RUNNING || base_state == JOB_SUSPENDED,
    .completing = (state & JOB_COMPLETING) != 0, .grant = (uintptr_t)*job_switch_slot(record),
    .network = *pointer_at(record, layout.network),
    .array_id = task != NO_VAL ? *number_at(record, layout.array_job_id) : 0, .array_task = task,
    .het_offset = *number_at(record, layout.het_job_offset), .pending = base_state == JOB_PENDING,
#if SLURM_AT_LEAST(25, 11)
    .waits_for_channel = *number_at(record, layout.state_reason) == WAIT_NVIDIA_IMEX_CHANNELS,
#endif
  };
}

const char* job_nodes(void* record) { return *pointer_at(record, layout.nodes); }

const char* job_chosen_nodes(void* record) {
  void* resources = *pointer_at(record, layout.job_resrcs);
  return resources != NULL ? *pointer_at(resources, layout.resources_nodes) : NULL;
}

void* job_segments(UNUSED void* record) {
#if SLURM_AT_LEAST(25, 11)
  enum { TOPO_JOBINFO_SEGMENT_LIST };
  void* topology = *pointer_at(record, layout.topo_jobinfo);
  void* segments = NULL;
  if (topology != NULL &&
      topology_g_jobinfo_get(TOPO_JOBINFO_SEGMENT_LIST, topology, &segments) == SLURM_SUCCESS) {
    return segments;
  }
#endif
  return NULL;
}

void** job_switch_slot(void* record) { return pointer_at(record, layout.switch_jobinfo); }

void set_job_reason(void* record, uint32_t reason) {
  *number_at(record, layout.state_reason) = reason;
}

void* job_of_step(void* step_record) { return *pointer_at(step_record, layout.step_job); }
