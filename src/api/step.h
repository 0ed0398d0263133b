/* How the plugins tell the core of a step: facts, then an event. Private: it may change with any
 * release. A fact that is bad refuses the step. */
#pragma once

#include <stddef.h>

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These three are explained in node/resource.h and node/lifecycle.h. */
enum fabric_step_event {
  FABRIC_STEP_BEGINS,
  FABRIC_JOB_NAMESPACE,
  FABRIC_STEP_PREPARES,
  FABRIC_STEP_CONFINED,
  FABRIC_TASK_ENTERS,
  FABRIC_TASK_STARTS,
  FABRIC_STEP_ENDS
};
enum fabric_step_kind { FABRIC_BATCH_STEP, FABRIC_SRUN_STEP, FABRIC_EXTERN_STEP };
enum fabric_plugin { FABRIC_SWITCH_PLUGIN, FABRIC_SPANK_PLUGIN };

struct fabric_environment {
  void* context;
  const char* (*get)(void* context, const char* name);            /* NULL if it is unset */
  int (*set)(void* context, const char* name, const char* value); /* NULL unsets it */
};

struct fabric_task {
  uint32_t local_rank;
  bool is_first;                             /* of the step; it prints what the user should know */
  bool (*shares_a_container)(void* context); /* asked only during FABRIC_TASK_ENTERS */
  void* context;
};

/* Calls `take` for each device file of each GRES on the node, with whether the holder has it. Gives
 * NULL, or why it cannot. */
enum fabric_holder { FABRIC_OF_JOB, FABRIC_OF_STEP, FABRIC_OF_TASK };
typedef void fabric_take_device(void* context, uint32_t major, uint32_t minor, bool given);
typedef const char* fabric_list_devices(void* step, enum fabric_holder holder, uint32_t local_rank,
                                        bool* whole_job, fabric_take_device* take, void* context);

void fabric_step_note_setup(const struct fabric_slurm_setup* setup);
void fabric_step_note_kind(enum fabric_step_kind kind);
void fabric_step_note_job(uint32_t job_id, uint32_t user_id, uint32_t step_node_count);
void fabric_step_note_record(void* step, fabric_list_devices* list_devices);
void fabric_step_note_channel_option(const char* option);
void fabric_step_note_device_table(const char* table, size_t size);
void fabric_step_note_units(const char* gres, const uint32_t* units, size_t count);
/* For a fact that the plugin could not learn. */
void fabric_step_note_failure(const char* reason);

/* The fact that is the credential's Grant, which may be empty, and FABRIC_STEP_BEGINS. Only the
 * first call counts: under stepmgr, those of the job's other steps pass through later. */
void fabric_step_begin(const char* grant, size_t size);

/* Gives 0, or -1 with the reason in fabric_last_error() if the task, the extern step or the job's
 * namespace must not go on. With an environment, it sets the step's variables there first. `task`
 * may be NULL. A task calls nothing else, since binding a function there costs a dozen page faults.
 */
int fabric_step_handle(enum fabric_step_event event, enum fabric_plugin sender,
                       const struct fabric_environment* environment,
                       const struct fabric_task* task);

/* Sets the variables that go with a GRES. On a node without it, drops those that were inherited. */
void fabric_step_set_gres_variables(const char* gres, bool whole_job,
                                    const struct fabric_environment* environment);

/* For a task that is refused where it cannot exit. Gives 0 or -1. */
int fabric_task_forbid_exec(void);

/* Checks the value of --imex-channel in srun. Gives 0 or -1. */
int fabric_check_channel_option(const char* option);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
