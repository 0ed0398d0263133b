/* The core's entry points for node_features/fabric. Failures are as in fabric.h. */
#ifndef SLURM_FABRIC_FEATURES_H
#define SLURM_FABRIC_FEATURES_H

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* In slurmd: the list to register with, or NULL. Every call gives the same. */
const char* fabric_features_report(const struct fabric_slurm_setup* setup);

/* In slurmctld: a node's new list, or NULL. It lasts until the next call. The arguments are those
 * of Slurm's node_xlate; what is meant for this plugin alone is removed from `incoming`. */
const char* fabric_features_merge(int node, char* incoming, const char* current,
                                  const char* available, bool other_plugins);

/* In slurmctld: forgets what nodes have reported, when it reconfigures in place. */
void fabric_features_reset(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
