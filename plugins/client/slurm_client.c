// sfabric's use of libslurm.
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "api/slurm_module.h"
#include "slurm/prototypes.h"
#include "slurm/setup.h"
#include "slurm/shown_settings.h"

int slurm_conf_init(const char* path);
time_t slurm_parse_time(const char* text, int in_the_past);

static const char* failure(int result) {
  return result == SLURM_SUCCESS ? NULL : slurm_strerror(result == SLURM_ERROR ? errno : result);
}

// Unlike slurm_init, this loads no plugin, so it works without munge.
static struct fabric_slurm_setup read_setup(const char* path) {
  slurm_conf_init(path);
  struct fabric_slurm_setup setup = slurm_setup_from_conf(&slurm_conf);
  setup.conf_dir = dirname(slurm_xstrdup(slurm_conf.slurm_conf));

  char host[256] = "";
  gethostname(host, sizeof host - 1);
  host[strcspn(host, ".")] = '\0';
  setup.node_name = slurm_conf_get_nodename(host);
  if (setup.node_name == NULL) setup.node_name = slurm_conf_get_nodename("localhost");
  return setup;
}

static int64_t parse_time(const char* text) { return slurm_parse_time(text, 1); }

static void start_slurm(void) {
  static bool started;
  if (!started) slurm_init(NULL);
  started = true;
}

static struct fabric_node_record record_of(const node_info_t* node) {
  const uint32_t state = node->node_state;
  return (struct fabric_node_record){
      .name = node->name,
      .address = node->node_addr,
      .cpus = node->cpus_efctv,
      .available = node->features,
      .active = node->features_act,
      .reason = node->reason,
      .drained = (state & NODE_STATE_DRAIN) != 0,
      .out_of_service = (state & (NODE_STATE_DRAIN | NODE_STATE_FAIL)) != 0 ||
                        (state & NODE_STATE_BASE) == NODE_STATE_DOWN,
      .rebooting = (state & (NODE_STATE_REBOOT_REQUESTED | NODE_STATE_REBOOT_ISSUED)) != 0,
  };
}

static const char* load_node(const char* name, struct fabric_node_record* record) {
  start_slurm();
  static node_info_msg_t* reply;
  if (reply != NULL) slurm_free_node_info_msg(reply);
  reply = NULL;
  const char* error = failure(slurm_load_node_single(&reply, (char*)name, SHOW_ALL));
  if (error != NULL) return error;
  if (reply == NULL || reply->record_count == 0 || reply->node_array[0].name == NULL) {
    return "the controller has no such node";
  }

  *record = record_of(&reply->node_array[0]);
  return NULL;
}

static const char* load_nodes(void (*take)(const struct fabric_node_record*, void*),
                              void* context) {
  start_slurm();
  node_info_msg_t* reply = NULL;
  const char* error = failure(slurm_load_node(0, &reply, SHOW_ALL));
  for (uint32_t index = 0; error == NULL && index < reply->record_count; ++index) {
    const struct fabric_node_record record = record_of(&reply->node_array[index]);
    if (record.name != NULL) take(&record, context);
  }
  if (error == NULL) slurm_free_node_info_msg(reply);
  return error;
}

static const char* load_job(uint32_t job_id, struct fabric_job_record* record) {
  start_slurm();
  job_info_msg_t* reply = NULL;
  const char* error = failure(slurm_load_job(&reply, job_named(job_id), SHOW_ALL));
  if (error != NULL) return error;
  *record = (struct fabric_job_record){0};
  // The reply has the other tasks of an array, and the other components of a heterogeneous job.
  for (uint32_t index = 0; index < reply->record_count; ++index) {
    const slurm_job_info_t* job = &reply->job_array[index];
#if SLURM_AT_LEAST(26, 5)
    if (job->step_id.job_id != job_id) continue;
    record->exclusive = job->exclusive == JOB_EXCLUSIVE_NODE;
#else
    if (job->job_id != job_id) continue;
    record->exclusive = job->shared == JOB_SHARED_NONE;
#endif
    record->running = (job->job_state & JOB_STATE_BASE) == JOB_RUNNING;
    record->nodes = job->num_nodes;
    record->cpus = job->num_cpus;
  }
  slurm_free_job_info_msg(reply);
  return NULL;
}

static const char* notify_job(uint32_t job_id, const char* message) {
  start_slurm();
  return failure(slurm_notify_job(job_named(job_id), (char*)message));
}

struct line_sink {
  void (*take)(const char* line, void* context);
  void* context;
};

static int take_setting(void* item, void* context) {
  const struct line_sink* sink = context;
  sink->take(((const struct shown_setting*)item)->value, sink->context);
  return 0;
}

static int take_section(void* item, void* sink) {
  const struct shown_section* section = item;
  if (strcmp(section->name, SHOWN_SECTION) == 0)
    slurm_list_for_each(section->settings, take_setting, sink);
  return 0;
}

static const char* load_settings(void (*take_line)(const char*, void*), void* context) {
  start_slurm();
  static slurm_conf_t* reply;
  const char* error = failure(slurm_load_ctl_conf(0, &reply));
  if (SLURM_IS_CHECKED && error == NULL && reply->node_features_conf != NULL) {
    slurm_list_for_each(reply->node_features_conf, take_section,
                        &(struct line_sink){.take = take_line, .context = context});
  }
  return error;
}

static update_node_msg_t update_for(const char* name) {
  update_node_msg_t update;
  slurm_init_update_node_msg(&update);
  update.node_names = (char*)name;
  return update;
}

static const char* set_features(const char* name, const char* available, const char* active) {
  update_node_msg_t update = update_for(name);
  update.features = (char*)available;
  update.features_act = (char*)active;
  return failure(slurm_update_node(&update));
}

static const char* set_drain(const char* name, const char* reason) {
  update_node_msg_t update = update_for(name);
  update.node_state = reason != NULL ? NODE_STATE_DRAIN : NODE_RESUME;
  update.reason = (char*)reason;
  return failure(slurm_update_node(&update));
}

const struct fabric_slurm_module fabric_slurm_module = {
    .version = PACKAGE_VERSION,
    .read_setup = read_setup,
    .parse_time = parse_time,
    .load_settings = load_settings,
    .load_node = load_node,
    .load_nodes = load_nodes,
    .load_job = load_job,
    .notify_job = notify_job,
    .set_features = set_features,
    .set_drain = set_drain,
};
