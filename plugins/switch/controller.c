#include "switch/controller.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "api/controller.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/records.h"

// Looked up at run time, since srun and slurmd load this plugin and have no such variable.
static void** job_list;

struct visit {
  fabric_job_visitor visitor;
  void* context;
};

static bool find_job(uint32_t id, struct fabric_job* job) {
  void* record = find_job_record(id);
  if (record == NULL) return false;
  *job = read_job(record);
  job->nodes = job_nodes(record);
  return true;
}

static int visit_record(void* record, void* context) {
  const struct visit* visit = context;
  struct fabric_job job = read_job(record);
  job.nodes = job_nodes(record);
  visit->visitor(&job, visit->context);
  return 0;
}

static void for_each_job(fabric_job_visitor visitor, void* context) {
  slurm_list_for_each(*job_list, visit_record,
                      &(struct visit){.visitor = visitor, .context = context});
}

static bool has_node(const char* name) { return find_node_record2(name) != NULL; }

static bool tracing(void) { return (slurm_conf.debug_flags & DEBUG_FLAG_SWITCH) != 0; }

// Slurm's slurmctld_lock_t, with room for the locks that a later release may add.
struct locks {
  enum { NO_LOCK, READ_LOCK, WRITE_LOCK } conf, job, node, others[5];
};
void lock_slurmctld(struct locks locks);
void unlock_slurmctld(struct locks locks);

static struct locks job_locks(bool exclusive) {
  return (struct locks){.job = exclusive ? WRITE_LOCK : READ_LOCK,
                        .node = exclusive ? READ_LOCK : NO_LOCK};
}
static void lock_jobs(bool exclusive) { lock_slurmctld(job_locks(exclusive)); }
static void unlock_jobs(bool exclusive) { unlock_slurmctld(job_locks(exclusive)); }

int controller_init(void) {
  static const struct fabric_scheduler scheduler = {.find_job = find_job,
                                                    .for_each_job = for_each_job,
                                                    .has_node = has_node,
                                                    .tracing = tracing,
                                                    .lock_jobs = lock_jobs,
                                                    .unlock_jobs = unlock_jobs};
  job_list = dlsym(RTLD_DEFAULT, "job_list");
  return log_failure(fabric_controller_init(daemon_setup(), &scheduler));
}

bool is_controller(void) { return job_list != NULL; }

// Writing by a wrong layout would corrupt the jobs, and then the saved state.
static void require_layout(void* record, bool nodes_are_set) {
  static bool verified;
  if (verified) return;
  const char* mismatch = controller_record_mismatch(record, nodes_are_set);
  if (mismatch != NULL) {
    slurm_fatal(
        "slurm-fabric: this slurmctld's job record is not the one that switch/fabric was built "
        "for: %s. Build slurm-fabric again with --with-slurm-source=DIR, naming this Slurm's "
        "source, or change SwitchType",
        mismatch);
  }
  verified = nodes_are_set;
}

static int add_segment(void* nodes, void* context) {
  struct fabric_job* job = context;
  ((const char**)job->segments)[job->segment_count++] = nodes;
  return 0;
}

// The caller frees the segments.
static struct fabric_job read_starting_job(void* record) {
  struct fabric_job job = read_job(record);
  job.nodes = job_chosen_nodes(record);
  void* segments = job.network != NULL ? job_segments(record) : NULL;
  if (segments != NULL) job.segments = calloc(slurm_list_count(segments), sizeof *job.segments);
  if (job.segments != NULL) slurm_list_for_each(segments, add_segment, &job);
  return job;
}

bool controller_can_start(void* job_record) {
  require_layout(job_record, false);
  const struct fabric_job job = read_starting_job(job_record);
  bool answer = false;
  log_failure(fabric_controller_can_start(&job, &answer));
  free((void*)job.segments);
  return answer;
}

void controller_start(void* job_record) {
  require_layout(job_record, true);
  const struct fabric_job job = read_starting_job(job_record);
  uint64_t grant = 0;
  log_failure(fabric_controller_start(&job, &grant));
  *job_switch_slot(job_record) = (void*)(uintptr_t)grant;
  free((void*)job.segments);
}

void controller_complete(void* job_record) {
  if (job_record_mismatch(job_record) != NULL) require_layout(job_record, false);
  log_failure(fabric_controller_complete(read_job(job_record).grant));
}
