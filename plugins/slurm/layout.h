// Sizes and offsets in Slurm's private records. configure supplies them from layout/known.tsv or
// from Slurm's source.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef SLURM_RECORD_LAYOUT
#define SLURM_RECORD_LAYOUT \
  { 0 }  // which no record matches
#endif

static const struct {
  size_t job_size, magic, het_job_id, job_id, job_resrcs, job_state, network, nodes, state_reason,
      switch_jobinfo, user_id, topo_jobinfo;
  size_t resources_size, resources_nodes;
  size_t step_job;
  size_t array_job_id, array_task_id, het_job_offset;
  size_t stepd_size, job_gres_list, step_gres_list, accel_bind_type, tres_bind, flags, step_id, env;
} layout = SLURM_RECORD_LAYOUT;

static inline uint32_t* number_at(void* record, size_t offset) {
  return (uint32_t*)((char*)record + offset);
}

static inline void** pointer_at(void* record, size_t offset) {
  return (void**)((char*)record + offset);
}
