/* What the plugins need in slurmd beyond fabric.h. Private: it may change with any release. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Call before fabric_slurmd_init. */
void fabric_slurmd_note_spank(void);
bool fabric_slurmd_is_initialized(void);

/* Makes the table for fabric_step_note_device_table from the first file of each unit in gres.conf.
 * The caller frees it. */
int fabric_slurmd_device_table(const struct fabric_slurm_setup* setup, const char* gres,
                               const dev_t* first_files, size_t unit_count, char** table,
                               size_t* table_size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
