#include "slurm/slurmctld.h"

#include <dlfcn.h>
#include <string.h>

#include "api/controller_config.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"

// Slurm's private record of the files that one of its own includes, all of which it distributes.
struct included_files {
  char* parent;
  void* names;
};

void* list_find_first(void* list, int (*matches)(void* item, void* key), void* key);
int find_map_conf_file(void* record, void* parent);
int slurm_find_char_exact_in_list(void* item, void* wanted);

static void** all_includes;  // Slurm's list of those

// Slurm empties the list after it has gathered the files for nodes that ask, and refills it from
// its own files before it sends them to all at a reconfigure. So records move to a list that takes
// its place.
static void outlive_flush(void* record) {
  static void* kept;
  if (kept == NULL) *all_includes = kept = slurm_list_create(NULL);
  slurm_list_append(kept, record);
}

static void take_over_list(void) {
  void* ours = slurm_list_create(outlive_flush);
  for (void* record = NULL;
       *all_includes != NULL && (record = slurm_list_pop(*all_includes)) != NULL;) {
    slurm_list_append(ours, record);
  }
  if (*all_includes != NULL) slurm_list_destroy(*all_includes);
  *all_includes = ours;
}

static void distribute(const char* name, UNUSED void* nothing) {
  struct included_files* files = list_find_first(*all_includes, find_map_conf_file, "slurm.conf");
  if (files == NULL) {
    files = SLURM_NEW(struct included_files);
    *files = (struct included_files){.parent = slurm_xstrdup("slurm.conf"),
                                     .names = slurm_list_create(slurm_xfree_ptr)};
    slurm_list_append(*all_includes, files);
  }
  if (list_find_first(files->names, slurm_find_char_exact_in_list, (void*)name) == NULL) {
    slurm_list_append(files->names, slurm_xstrdup(name));
  }
}

int start_core_in_slurmctld(void) {
  if (load_core() < 0) return SLURM_ERROR;
  const char* parameters = slurm_conf.slurmctld_params;
  // Before 23.11 Slurm has gathered the files by now.
  if (!SLURM_AT_LEAST(23, 11) || !SLURM_IS_CHECKED || parameters == NULL ||
      strcasestr(parameters, "enable_configless") == NULL) {
    return SLURM_SUCCESS;
  }
  if (all_includes != NULL) return SLURM_SUCCESS;
  all_includes = dlsym(RTLD_DEFAULT, "conf_includes_list");
  take_over_list();
  return log_failure(fabric_config_files(daemon_setup(), distribute, NULL));
}
