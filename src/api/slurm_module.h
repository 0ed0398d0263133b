/* What sfabric needs of Slurm's API. It lives in a module, plugins/client, so that sfabric starts
 * where Slurm is not installed. */
#ifndef SLURM_FABRIC_SLURM_MODULE_H
#define SLURM_FABRIC_SLURM_MODULE_H

#include "api/fabric.h"

/* Strings may be NULL, and last until the next call. */
struct fabric_node_record {
  const char* name;
  const char* address;
  uint32_t cpus;
  const char* available;
  const char* active;
  const char* reason;
  bool drained;
  bool out_of_service;
  bool rebooting;
};

struct fabric_job_record {
  bool running;
  bool exclusive;
  uint32_t nodes;
  uint32_t cpus;
};

/* All but the first two functions give NULL, or why they failed. */
struct fabric_slurm_module {
  const char* version; /* of slurm-fabric */
  /* Reads slurm.conf; with NULL, Slurm looks for it. Slurm exits if that fails. */
  struct fabric_slurm_setup (*read_setup)(const char* path);
  /* As sacct reads it, in seconds since 1970; 0 if it is no time. */
  int64_t (*parse_time)(const char* text);
  const char* (*load_settings)(void (*take_line)(const char* line, void* context), void* context);
  const char* (*load_node)(const char* node, struct fabric_node_record* record);
  const char* (*load_nodes)(void (*take)(const struct fabric_node_record* record, void* context),
                            void* context);
  const char* (*load_job)(uint32_t job_id, struct fabric_job_record* record);
  const char* (*notify_job)(uint32_t job_id, const char* message);
  const char* (*set_features)(const char* node, const char* available, const char* active);
  /* Resumes the node if the reason is NULL. */
  const char* (*set_drain)(const char* node, const char* reason);
};

#endif
