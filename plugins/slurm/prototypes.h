// What Slurm's programs export but its installed headers do not declare.
#pragma once

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>
#include <slurm/spank.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SLURM_AT_LEAST(major, minor) (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, 0))

// The private records that are read without a layout have been compared with these releases only.
#define SLURM_IS_CHECKED (!SLURM_AT_LEAST(26, 12))

// For the arguments that a hook must take and does not need.
#define UNUSED __attribute__((unused))

extern slurm_conf_t slurm_conf;

// A job's id as Slurm's API takes it.
#if SLURM_AT_LEAST(26, 5)
static inline slurm_step_id_t job_named(uint32_t job_id) {
  slurm_step_id_t job = SLURM_STEP_ID_INITIALIZER;
  job.job_id = job_id;
  return job;
}
#else
static inline uint32_t job_named(uint32_t job_id) { return job_id; }
#endif

// Strings that Slurm will free must come from its allocator, and its strings must go back there.
char* slurm_xstrdup(const char* text);
void slurm_xfree(void** pointer);
void slurm_xfree_ptr(void* pointer);
void* slurm_xcalloc(size_t count, size_t size, bool clear, bool may_fail, const char* file,
                    int line, const char* function);
#define SLURM_NEW(type) \
  ((type*)slurm_xcalloc(1, sizeof(type), true, false, __FILE__, __LINE__, __func__))

char* slurm_conf_get_nodename(const char* hostname);
char* slurm_get_extra_conf_path(const char* name);

// Buffers, lists and bit strings are opaque here.
void slurm_packmem(const void* bytes, uint32_t size, void* buffer);
int slurm_unpackmem_ptr(char** bytes, uint32_t* size, void* buffer);
int slurm_list_for_each(void* list, int (*visit)(void* item, void* context), void* context);
void* slurm_bit_alloc(int64_t size);
void slurm_bit_set(void* bits, int64_t index);
int64_t slurm_bit_size(void* bits);
int slurm_bit_test(void* bits, int64_t index);
size_t slurm_xsize(const void* allocation);

void* find_job_record(uint32_t id);
void* find_node_record2(const char* name);
int topology_g_jobinfo_get(int type, void* job_topology, void* answer);

int gres_node_config_load(void* gres_conf, void* node_config, void** devices);
void gres_send_stepd(void* buffer, void* devices);
void gres_recv_stepd(void* buffer, void** devices);
void gres_g_job_set_env(void* step, int node_index);
void* gres_g_get_devices(void* gres, bool is_job, uint16_t accel_bind_type, char* tres_bind,
                         int local_rank, void* step);

__attribute__((noreturn, format(printf, 1, 2))) void slurm_fatal(const char* format, ...);

char* slurm_getenvp(char** environment, const char* name);
int slurm_env_array_overwrite(char*** environment, const char* name, const char* value);
void slurm_unsetenvp(char** environment, const char* name);
