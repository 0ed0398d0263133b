/* What the plugins need in slurmstepd beyond fabric.h. Private: it may change with any release.
 *
 * Functions that return int give 0, or -1 with the reason in fabric_last_error(). */
#pragma once

#include <stddef.h>

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct fabric_environment {
  void* context;
  const char* (*get)(void* context, const char* name);            /* NULL if it is unset */
  int (*set)(void* context, const char* name, const char* value); /* NULL unsets it */
};

/* Telling the core about the step. */
int fabric_step_take_grant(const char* bytes, size_t size);
int fabric_step_take_grant_from_extern_step(uint32_t job_id, uint32_t user_id);
int fabric_step_choose_channel(const char* option);
int fabric_step_add_devices(const char* table, size_t size);
int fabric_step_allocate_devices(const char* gres, const uint32_t* units, size_t count,
                                 const struct fabric_environment* environment);

/* Checks the value of --imex-channel in srun. */
int fabric_check_channel_option(const char* option);

/* Before the tasks are forked. */
bool fabric_step_expects_spank(void); /* slurmd loaded our SPANK plugin */
void fabric_step_note_spank(void);
bool fabric_step_has_spank(void); /* this slurmstepd has */
uint32_t fabric_step_channel(void);
int fabric_step_export_channel(const struct fabric_environment* environment);
bool fabric_step_may_enter_view_early(void);
int fabric_step_mount_job_view(void);
int fabric_step_locate_cgroup(void);
int fabric_step_fence_if_safe_early(void);
int fabric_step_fence(void);

/* Keeps fabric_last_error() as the reason why the tasks must not run. */
void fabric_step_refuse(void);
int fabric_step_require_no_refusal(void);

/* In each task. Failure means that it must not run. */
int fabric_step_enter_task_view(void);
int fabric_step_admit_task(bool show_warning);

int fabric_step_end(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
