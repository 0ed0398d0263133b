/* What slurmctld tells others of fabric.conf. Private: it may change with any release. Failures are
 * as in fabric.h. */
#pragma once

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef void (*fabric_text_sink)(const char* text, void* context);

/* The names of the files that configless nodes need, whether or not they exist. */
int fabric_config_files(const struct fabric_slurm_setup* setup, fabric_text_sink take,
                        void* context);

/* The lines that nodes act on. */
int fabric_config_lines(const struct fabric_slurm_setup* setup, fabric_text_sink take,
                        void* context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
