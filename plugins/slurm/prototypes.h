// What Slurm's programs export but its installed headers do not declare.
#pragma once

#include <slurm/slurm.h>
#include <slurm/slurm_version.h>
#include <slurm/slurm_errno.h>
#include <slurm/spank.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SLURM_AT_LEAST(major, minor) (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(major, minor, 0))

extern slurm_conf_t slurm_conf;

// Strings that Slurm will free must come from its allocator, and its strings must go back there.
char* slurm_xstrdup(const char* text);
void slurm_xfree(void** pointer);

char* slurm_conf_get_nodename(const char* hostname);
char* slurm_conf_get_aliased_nodename(void);
char* slurm_get_extra_conf_path(const char* name);

// Buffers, lists and bit strings are opaque here.
void slurm_packmem(const void* bytes, uint32_t size, void* buffer);
int slurm_unpackmem_ptr(char** bytes, uint32_t* size, void* buffer);
int slurm_list_for_each(void* list, int (*visit)(void* item, void* context), void* context);
int64_t slurm_bit_size(void* bits);
int slurm_bit_test(void* bits, int64_t index);
int64_t bit_ffs_from_bit(void* bits, int64_t from);
char* bitmap2node_name(void* bits);
int node_name_get_inx(const char* name);

char* slurm_getenvp(char** environment, const char* name);
int slurm_env_array_overwrite(char*** environment, const char* name, const char* value);
void slurm_unsetenvp(char** environment, const char* name);
