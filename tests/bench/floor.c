// Makes only the calls that isolation needs: one mount namespace for each step, and in it each of
// $FLOOR_FOLDERS, read-only with one node. It serves in two ways. As a SPANK plugin it is the least
// that mounting can cost, but knows neither the job's channel nor its devices. In place of the core
// it adds the plugins through which Slurm tells those, and ignores what they say.
#include <fcntl.h>
#include <sched.h>
#include <slurm/spank.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "api/step.h"

SPANK_PLUGIN(floor, 1)

static const uint32_t extern_step = 0xfffffffc;

static int mount_folders(void) {
  if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0) return -1;
  char* folders = getenv("FLOOR_FOLDERS");
  for (const char* folder = NULL; (folder = strsep(&folders, " ")) != NULL;) {
    char node[256];
    snprintf(node, sizeof node, "%s/channel1", folder);
    if (mount("slurm-fabric", folder, "tmpfs", 0, NULL) < 0 ||
        mknod(node, S_IFCHR | 0666, makedev(1, 3)) < 0 ||
        mount(NULL, folder, NULL, MS_REMOUNT | MS_RDONLY, NULL) < 0)
      return -1;
  }
  return 0;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

int slurm_spank_init_post_opt(spank_t spank, int count, char** arguments) {
  uint32_t step = 0;
  if (!spank_remote(spank) || spank_get_item(spank, S_JOB_STEPID, &step) != ESPANK_SUCCESS)
    return 0;
  return step == extern_step ? 0 : mount_folders();
}

static bool has_tasks;

void fabric_step_note_kind(enum fabric_step_kind kind) { has_tasks = kind != FABRIC_EXTERN_STEP; }

int fabric_step_handle(enum fabric_step_event event, enum fabric_plugin sender,
                       const struct fabric_environment* environment,
                       const struct fabric_task* task) {
  return event == FABRIC_STEP_PREPARES && sender == FABRIC_SPANK_PLUGIN && has_tasks
             ? mount_folders()
             : 0;
}

void fabric_set_log_sink(void (*sink)(int level, const char* line)) {}
void fabric_step_begin(const char* grant, size_t size) {}
void fabric_step_note_setup(const struct fabric_slurm_setup* setup) {}
void fabric_step_note_job(uint32_t job_id, uint32_t user_id, uint32_t step_node_count) {}
void fabric_step_note_record(void* step, fabric_list_devices* list_devices) {}
void fabric_step_note_device_table(const char* table, size_t size) {}
void fabric_step_note_units(const char* gres, const uint32_t* units, size_t count) {}
void fabric_step_set_gres_variables(const char* gres, bool whole_job,
                                    const struct fabric_environment* environment) {}
