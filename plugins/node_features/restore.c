#include "node_features/restore.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/features.h"
#include "slurm/core.h"
#include "slurm/prototypes.h"

static void update_nodes(const char* names, const char* available, const char* active) {
  update_node_msg_t update;
  slurm_init_update_node_msg(&update);
  update.node_names = (char*)names;
  update.features = (char*)available;
  update.features_act = (char*)active;
  if (slurm_update_node(&update) != SLURM_SUCCESS) {
    slurm_error("slurm-fabric: cannot restore the features of %.200s: %m", names);
  }
}

static void restore_from(const node_info_msg_t* reply) {
  struct fabric_node_features* nodes = calloc(reply->record_count + 1, sizeof *nodes);
  if (nodes == NULL) return;
  for (uint32_t index = 0; index < reply->record_count; ++index) {
    const node_info_t* node = &reply->node_array[index];
    const uint32_t off =
        NODE_STATE_POWERED_DOWN | NODE_STATE_POWERING_DOWN | NODE_STATE_POWERING_UP;
    nodes[index] = (struct fabric_node_features){.name = node->name,
                                                 .available = node->features,
                                                 .active = node->features_act,
                                                 .powered_down = (node->node_state & off) != 0};
  }
  log_failure(fabric_features_restore(nodes, reply->record_count, update_nodes));
  free(nodes);
}

static void* restore(UNUSED void* nothing) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  // A large cluster takes minutes to load its state.
  for (int tries_left = 60; tries_left > 0; --tries_left) {
    node_info_msg_t* reply = NULL;
    if (slurm_load_node(0, &reply, SHOW_ALL | SHOW_FUTURE) == SLURM_SUCCESS) {
      restore_from(reply);
      slurm_free_node_info_msg(reply);
      return NULL;
    }
    sleep(1);
  }
  slurm_error(
      "slurm-fabric: the controller does not answer, so powered-down nodes lack their features: "
      "%m");
  return NULL;
}

void start_restoring_features(void) {
  pthread_t thread;
  if (!fabric_features_are_remembered()) return;
  if (pthread_create(&thread, NULL, restore, NULL) == 0) {
    pthread_detach(thread);
  } else {
    slurm_error("slurm-fabric: cannot start a thread, so powered-down nodes lack their features");
  }
}
