#include "slurm/step_record.h"

#include "api/step.h"
#include "slurm/layout.h"
#include "slurm/prototypes.h"

enum { external_launcher_flag = 1 << 5, spank_handle_magic = 0x00a5a500 };

// How Slurm's private SPANK handle begins.
struct spank_handle_start {
  int magic;
  void* plugin;
  int phase;
  void* step;
};

struct taker {
  fabric_take_device* take;
  void* context;
};

static int pass_on(void* item, void* context) {
  const struct gres_file* file = item;
  const struct taker* taker = context;
  taker->take(taker->context, file->major, file->minor, file->allocated != 0);
  return 0;
}

// The steps that task/cgroup leaves with all of the job's devices.
static bool has_whole_job(void* step) {
  const uint32_t id = *number_at(step, layout.step_id);
  return id == SLURM_BATCH_SCRIPT || id == SLURM_EXTERN_CONT || id == SLURM_INTERACTIVE_STEP ||
         (*number_at(step, layout.flags) & external_launcher_flag) != 0;
}

// A build with no layout may be for a Slurm that nobody has checked, so it follows no pointer.
static bool has_our_layout(void* step) {
  return layout.stepd_size != 0 && step != NULL && slurm_xsize(step) == layout.stepd_size;
}

static const char* list_devices(void* step, enum fabric_holder holder, uint32_t local_rank,
                                bool* whole_job, fabric_take_device* take, void* context) {
  if (!has_our_layout(step)) {
    return "this Slurm's record of a step is not the one that slurm-fabric was built for; an "
           "administrator must build it with --with-slurm-source";
  }
  *whole_job = has_whole_job(step);
  const bool of_job = *whole_job || holder == FABRIC_OF_JOB;
  void* gres = *pointer_at(step, of_job ? layout.job_gres_list : layout.step_gres_list);
  void* files = NULL;
  if (holder != FABRIC_OF_TASK) {
    files = gres_g_get_devices(gres, of_job, 0, NULL, 0, step);
  } else {
    // Slurm may reallocate this string without telling, so it gets a copy, which exec discards.
    char* binding = slurm_xstrdup(*pointer_at(step, layout.tres_bind));
    const uint16_t accel_bind_type = *(uint16_t*)((char*)step + layout.accel_bind_type);
    files = gres_g_get_devices(gres, of_job, accel_bind_type, binding, (int)local_rank, step);
  }
  if (files == NULL) return NULL;
  slurm_list_for_each(files, pass_on, &(struct taker){.take = take, .context = context});
  slurm_list_destroy(files);
  return NULL;
}

void note_step_record(void* step) { fabric_step_note_record(step, list_devices); }

static void* step_record_of(spank_t spank) {
  const struct spank_handle_start* handle = (const void*)spank;
  return handle->magic == spank_handle_magic ? handle->step : NULL;
}

void note_step_record_of(spank_t spank) { note_step_record(step_record_of(spank)); }

char*** variables_of_step(spank_t spank) {
  void* step = step_record_of(spank);
  char** variables = NULL;
  if (!has_our_layout(step) || spank_get_item(spank, S_JOB_ENV, &variables) != ESPANK_SUCCESS ||
      variables == NULL)
    return NULL;
  char*** field = (char***)pointer_at(step, layout.env);
  return *field == variables ? field : NULL;
}
