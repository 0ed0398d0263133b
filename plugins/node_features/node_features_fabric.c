// node_features/fabric: publishes what the node has. Nothing is changeable, so no job can cause a
// reboot, and most of the interface has nothing to do.
#include <string.h>
#include <unistd.h>

#include "api/controller_config.h"
#include "api/features.h"
#include "node_features/restore.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/shown_settings.h"
#include "slurm/slurmctld.h"

void slurm_xstrcat(char** text, const char* more);
char* bitmap2node_name(void* nodes);
extern int node_record_count;

const char plugin_name[] = "slurm-fabric node features";
const char plugin_type[] = "node_features/fabric";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

// As the controller read them when it started.
static void* setting_lines;
static pid_t controller_pid;

static void keep_line(const char* line, void* lines) {
  slurm_list_append(lines, slurm_xstrdup(line));
}

static int read_settings(void) {
  if (setting_lines != NULL) slurm_list_destroy(setting_lines);
  setting_lines = slurm_list_create(slurm_xfree_ptr);
  return log_failure(fabric_config_lines(daemon_setup(), keep_line, setting_lines));
}

int init(void) {
  if (!in_slurmctld()) {
    if (load_core() < 0) return SLURM_ERROR;
    return in_slurmd() ? start_core_in_slurmd() : SLURM_SUCCESS;
  }
  if (start_core_in_slurmctld() < 0 || read_settings() < 0 ||
      log_failure(fabric_features_start(daemon_setup())) < 0) {
    return SLURM_ERROR;
  }
  controller_pid = getpid();
  start_restoring_features();
  return SLURM_SUCCESS;
}

// slurmctld exits without calling fini. A child of it has no writer to wait for.
__attribute__((destructor)) static void stop(void) {
  if (getpid() == controller_pid) fabric_features_stop();
}

static int show_line(void* line, void* settings) {
  struct shown_setting* setting = SLURM_NEW(struct shown_setting);
  *setting =
      (struct shown_setting){.key = slurm_xstrdup("fabric.conf"), .value = slurm_xstrdup(line)};
  slurm_list_append(settings, setting);
  return 0;
}

void node_features_p_get_config(struct shown_section* section) {
  if (!SLURM_IS_CHECKED || setting_lines == NULL) return;
  section->name = slurm_xstrdup(SHOWN_SECTION);
  slurm_list_for_each(setting_lines, show_line, section->settings);
}

// The caller frees it.
static char* name_of_node(int index) {
  if (index < 0 || index >= node_record_count) return NULL;
  void* nodes = slurm_bit_alloc(node_record_count);
  slurm_bit_set(nodes, index);
  char* name = bitmap2node_name(nodes);
  slurm_xfree(&nodes);
  return name;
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
  char* name = name_of_node(node);
  const char* list = fabric_features_merge(node, name, incoming, current, available, other_plugins);
  slurm_xfree((void**)&name);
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
  if (!in_slurmctld()) return SLURM_SUCCESS;
  fabric_features_reset();
  start_restoring_features();
  return read_settings();
}
#endif

// Later releases pass more arguments to some of these, which C's calling convention allows.
#pragma GCC diagnostic ignored "-Wunused-parameter"

uint32_t node_features_p_boot_time(void) { return 0; }
bool node_features_p_changeable_feature(char* feature) { return false; }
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
