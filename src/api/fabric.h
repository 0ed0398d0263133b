/* The C entry points of slurm-fabric's core for a compute node. They need root.
 *
 * Functions that return int give 0, or -1 with the reason in fabric_last_error(). */
#ifndef SLURM_FABRIC_H
#define SLURM_FABRIC_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* How Slurm is configured. Any string may be NULL. */
struct fabric_slurm_setup {
  uint32_t size;    /* sizeof this struct, as the caller knows it; later fields read as NULL */
  uint32_t release; /* 2411 for Slurm 24.11 */
  const char* node_name;
  const char* conf_dir; /* the folder of slurm.conf */
  const char* switch_type;
  const char* switch_parameters;
  const char* plugstack;
  const char* node_features_plugins;
  const char* gres_types;
  const char* proctrack_type;
  const char* task_plugins;
  const char* namespace_type;
  const char* state_save_location;
  bool configless;
  bool prolog_contain;
  /* The first release's struct ends here. */
  const char* slurmd_pid_file;
  bool private_jobs; /* PrivateData */
  bool private_nodes;
};

enum fabric_log_level {
  FABRIC_LOG_ERROR,
  FABRIC_LOG_WARNING,
  FABRIC_LOG_INFO,
  FABRIC_LOG_DEBUG,
  FABRIC_LOG_TRACE
};

/* Without a sink, errors and warnings go to standard error. */
void fabric_set_log_sink(void (*sink)(int level, const char* line));

/* Why this thread's last failed call failed. */
const char* fabric_last_error(void);

/* Call when slurmd starts. Accepts the configuration for later steps, prepares the host's channel
 * directory, and checks the node. */
int fabric_slurmd_init(const struct fabric_slurm_setup* setup);

/* Call in slurmstepd, before the next function. Loads what fabric_slurmd_init accepted. */
int fabric_stepd_init(void);

/* Moves the calling thread to a private mount namespace whose channel directory is read-only and
 * holds just this channel; for channel 0, or without the driver, it is empty. If the thread has
 * that view already, nothing changes. */
int fabric_setup_imex_channel(uint32_t channel);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
