/* The core's entry points for node_features/fabric. Failures are as in fabric.h. */
#ifndef SLURM_FABRIC_FEATURES_H
#define SLURM_FABRIC_FEATURES_H

#include <stddef.h>

#include "api/fabric.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* In slurmd: the list to register with, or NULL. Every call gives the same. */
const char* fabric_features_report(const struct fabric_slurm_setup* setup);

/* The rest are for slurmctld. Between these two, what nodes report is kept in StateSaveLocation. */
int fabric_features_start(const struct fabric_slurm_setup* setup);
void fabric_features_stop(void);

/* A node's new list, or NULL. It lasts until the next call. The arguments are those of Slurm's
 * node_xlate; what is meant for this plugin alone is removed from `incoming`. */
const char* fabric_features_merge(int node, const char* name, char* incoming, const char* current,
                                  const char* available, bool other_plugins);

/* Forgets which reports have been seen, when the controller reconfigures in place. */
void fabric_features_reset(void);

struct fabric_node_features {
  const char* name;
  const char* available;
  const char* active;
  bool powered_down;
};

/* Whether fabric_features_restore could have anything to do. */
bool fabric_features_are_remembered(void);

/* Takes all of the controller's nodes. For those that are powered down and have lost their features
 * it calls `update`, with names between commas. It forgets nodes that no longer exist. */
int fabric_features_restore(const struct fabric_node_features* nodes, size_t count,
                            void (*update)(const char* names, const char* available,
                                           const char* active));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
