/* The core's side of slurmctld, for the switch plugin. Private: it may change with any release.
 *
 * Functions that return int give 0, or -1 with the reason in fabric_last_error(). */
#pragma once

#include <stddef.h>

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct fabric_job {
  uint32_t id;
  uint32_t het_id;
  uint32_t user_id;
  bool running; /* or suspended */
  bool completing;
  uint64_t grant; /* a handle; 0 for none */
  const char* nodes;
  const char* network;
  const char* const* segments;
  size_t segment_count;
  uint32_t array_id; /* 0 unless it is one task of an array */
  uint32_t array_task;
  uint32_t het_offset;
  bool pending;
  bool waits_for_channel; /* by the reason that squeue shows */
};

typedef void (*fabric_job_visitor)(const struct fabric_job* job, void* context);
typedef void (*fabric_bytes_sink)(const char* bytes, size_t size, void* context);

struct fabric_scheduler {
  bool (*find_job)(uint32_t id, struct fabric_job* job);
  void (*for_each_job)(fabric_job_visitor visit, void* context);
  bool (*has_node)(const char* name);
  bool (*tracing)(void);
  /* For the core's own thread. If this is NULL, no status or history is written. */
  void (*lock_jobs)(bool exclusive);
  void (*unlock_jobs)(bool exclusive);
};

int fabric_controller_init(const struct fabric_slurm_setup* setup,
                           const struct fabric_scheduler* scheduler);
void fabric_controller_fini(void);
/* As the controller takes control, with the job lock held until its jobs are loaded. */
int fabric_controller_restore(void);
/* As it gives control up, with no lock. */
int fabric_controller_save(void);

bool fabric_is_grant_handle(uint64_t value);
int fabric_controller_can_start(const struct fabric_job* job, bool* answer);
int fabric_controller_start(const struct fabric_job* job, uint64_t* grant);
int fabric_controller_complete(uint64_t grant);
int fabric_controller_adopt(const char* bytes, size_t size, uint64_t* grant);
/* The sink gets no bytes for a Grant that has been released. */
int fabric_controller_encode(uint64_t grant, fabric_bytes_sink sink, void* context);

/* The first channel of an encoded Grant on a node, or 0. */
uint32_t fabric_grant_channel(const char* bytes, size_t size, const char* node);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
