// node_features/fabric: publishes what the node has. Nothing is changeable, so no job can cause a
// reboot, and most of the interface has nothing to do.
#include <string.h>

#include "api/features.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"

void slurm_xstrcat(char** text, const char* more);

const char plugin_name[] = "slurm-fabric node features";
const char plugin_type[] = "node_features/fabric";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int init(void) {
  if (load_core() < 0) return SLURM_ERROR;
  return in_slurmd() ? start_core_in_slurmd() : SLURM_SUCCESS;
}

static void append(char** list, const char* features) {
  if (*list != NULL) slurm_xstrcat(list, ",");
  slurm_xstrcat(list, features);
}

void node_features_p_node_state(char** available, char** active) {
  if (available == NULL || active == NULL) return;
  const char* report = fabric_features_report(daemon_setup());
  if (report == NULL) {
    log_failure(SLURM_ERROR);
    return;
  }
  append(available, report);
  append(active, report);
}

char* node_features_p_node_xlate(char* incoming, char* current, char* available, int node) {
  const char* plugins = slurm_conf.node_features_plugins;
  const bool other_plugins = plugins != NULL && strchr(plugins, ',') != NULL;
  const char* list = fabric_features_merge(node, incoming, current, available, other_plugins);
  if (list == NULL) {
    log_failure(SLURM_ERROR);
    return slurm_xstrdup(current);
  }
  // NULL is Slurm's empty list, but the next plugin would be given the old list in its place.
  return *list != '\0' || other_plugins ? slurm_xstrdup(list) : NULL;
}

char* node_features_p_node_xlate2(char* incoming) { return slurm_xstrdup(incoming); }

#if !SLURM_AT_LEAST(24, 5)
int node_features_p_reconfig(void) {
  fabric_features_reset();
  return SLURM_SUCCESS;
}
#endif

// Later releases pass more arguments to some of these, which C's calling convention allows.
#pragma GCC diagnostic ignored "-Wunused-parameter"

uint32_t node_features_p_boot_time(void) { return 0; }
bool node_features_p_changeable_feature(char* feature) { return false; }
void node_features_p_get_config(void* parameters) {}
void* node_features_p_get_node_bitmap(void) { return NULL; }
int node_features_p_job_valid(char* features) { return SLURM_SUCCESS; }
char* node_features_p_job_xlate(char* features) { return NULL; }
int node_features_p_node_set(char* features) { return SLURM_SUCCESS; }
int node_features_p_overlap(void* nodes) { return 0; }
// Every plugin must agree, so false would take another's reboots away from users.
bool node_features_p_user_update(uid_t user) { return true; }

#if SLURM_AT_LEAST(26, 5)
bool node_features_p_job_features_need_reboot(char* features) { return false; }
#endif

#if !SLURM_AT_LEAST(25, 11)
int node_features_p_get_node(char* nodes) { return SLURM_SUCCESS; }
bool node_features_p_node_power(void) { return false; }
int node_features_p_node_update(char* features, void* nodes) { return SLURM_SUCCESS; }
bool node_features_p_node_update_valid(void* node, void* message) { return true; }
void node_features_p_step_config(bool sort_memory, void* numa_nodes) {}
#endif

#if !SLURM_AT_LEAST(23, 2)
uint32_t node_features_p_reboot_weight(void) { return INFINITE - 1; }
#endif
