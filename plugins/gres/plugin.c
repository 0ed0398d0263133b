// gres/rdma, gres/dsa, gres/iaa and gres/render. Slurm counts and confines the devices; this tells
// the core which of them a step has.
#include <stdlib.h>
#include <sys/sysmacros.h>

#include "api/slurmd.h"
#include "slurm/core.h"
#include "slurm/daemon.h"
#include "slurm/prototypes.h"
#include "slurm/slurmctld.h"
#include "slurm/step_record.h"
#include "slurm/stepd.h"

const char plugin_name[] = "slurm-fabric " GRES_NAME " GRES plugin";
const char plugin_type[] = "gres/" GRES_NAME;
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

#if !SLURM_IS_CHECKED
#error "compare struct gres_file with this release's gres_device_t, then raise SLURM_IS_CHECKED"
#endif

struct units {
  dev_t* first_files;
  size_t count;
};

static void* files;  // Slurm's list of them
static char* table;
static size_t table_size;

int init(void) {
  if (in_slurmstepd()) return start_core_in_slurmstepd();
  if (in_slurmctld()) return start_core_in_slurmctld();
  return in_slurmd() ? load_core() : SLURM_SUCCESS;
}

void fini(void) {
  if (files != NULL) slurm_list_destroy(files);
  free(table);
  files = table = NULL;
  table_size = 0;
}

static int note_first_file(void* item, void* context) {
  const struct gres_file* file = item;
  struct units* units = context;
  if (file->unit == (int)units->count) {
    units->first_files[units->count++] = makedev(file->major, file->minor);
  }
  return 0;
}

int gres_p_node_config_load(void* gres_conf, void* node_config) {
  if (files != NULL) return SLURM_SUCCESS;
  const int result = gres_node_config_load(gres_conf, node_config, &files);
  // Only slurmd gets a list, and only if this node has files for the GRES.
  if (result != SLURM_SUCCESS || files == NULL) return result;

  struct units units = {.first_files = calloc(slurm_list_count(files), sizeof(dev_t))};
  if (units.first_files == NULL) return SLURM_ERROR;
  slurm_list_for_each(files, note_first_file, &units);
  const int made = fabric_slurmd_device_table(daemon_setup(), GRES_NAME, units.first_files,
                                              units.count, &table, &table_size);
  free(units.first_files);
  return log_failure(made);
}

void gres_p_send_stepd(void* buffer) {
  gres_send_stepd(buffer, files);
  slurm_packmem(table, table_size, buffer);
}

void gres_p_recv_stepd(void* buffer) {
  gres_recv_stepd(buffer, &files);
  char* bytes = NULL;
  uint32_t size = 0;
  if (slurm_unpackmem_ptr(&bytes, &size, buffer) != SLURM_SUCCESS) {
    fabric_step_note_failure("slurmd's table of " GRES_NAME
                             " devices is cut short; restart slurmd");
  } else if (size > 0) {
    fabric_step_note_device_table(bytes, size);
  }
}

static void note_units(void* bits) {
  const int64_t bit_count = bits != NULL ? slurm_bit_size(bits) : 0;
  uint32_t* units = calloc(bit_count + 1, sizeof *units);
  if (units == NULL) {
    fabric_step_note_failure("slurmstepd is out of memory");
    return;
  }
  size_t count = 0;
  for (int64_t bit = 0; bit < bit_count; ++bit) {
    if (slurm_bit_test(bits, bit)) units[count++] = bit;
  }
  fabric_step_note_units(GRES_NAME, units, count);
  free(units);
}

static void allocate(char*** variables, void* bits, bool whole_job) {
  if (!in_slurmstepd()) return;
  if (files != NULL) note_units(bits);
  const struct fabric_environment environment = environment_of(variables);
  fabric_step_set_gres_variables(GRES_NAME, whole_job, &environment);
}

// For batch and interactive steps, and those of MPI launchers.
void gres_p_job_set_env(char*** variables, void* bits, UNUSED uint64_t count, UNUSED int flags) {
  allocate(variables, bits, true);
}

void gres_p_step_set_env(char*** variables, void* bits, UNUSED uint64_t count, UNUSED int flags) {
  allocate(variables, bits, false);
}

void* gres_p_get_devices(void) { return files; }

// Slurm requires these too. A task learns its own devices from its cgroup.
void gres_p_task_set_env(UNUSED char*** variables, UNUSED void* bits, UNUSED uint64_t count,
                         UNUSED void* usable_bits, UNUSED int flags) {}
void gres_p_step_hardware_init(UNUSED void* bits, UNUSED char* settings) {}
void gres_p_step_hardware_fini(void) {}
void* gres_p_prep_build_env(UNUSED void* job_state) { return NULL; }
void gres_p_prep_set_env(UNUSED char*** variables, UNUSED void* prep, UNUSED int node_index) {}
