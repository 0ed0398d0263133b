#include "switch/job_data.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "api/controller.h"
#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/records.h"
#include "switch/controller.h"

static void keep_as_blob(const char* bytes, size_t size, void* blob) {
  *(struct blob**)blob = blob_new(bytes, size);
}

struct blob* job_data_for_step(void* data) {
  if (data == NULL || !is_controller()) return blob_copy(data);
  struct blob* blob = NULL;
  log_failure(fabric_controller_encode((uintptr_t)data, keep_as_blob, &blob));
  return blob;
}

void job_data_pack(void* data, void* buffer) {
  struct blob* blob = job_data_for_step(data);
  blob_pack(blob, buffer);
  free(blob);
}

// Slurm 24.11 never tells the plugin that it is done with a job's data. slurmd needs it only until
// the job's extern step has started, so there each is freed thousands of jobs later.
static void free_much_later(struct blob* blob) {
  enum { kept_count = 4096 };
  static struct blob* _Atomic kept[kept_count];
  static atomic_uint next;
  free(atomic_exchange(&kept[next++ % kept_count], blob));
}

int job_data_unpack(void** data, void* buffer) {
  struct blob* blob = NULL;
  *data = NULL;
  if (blob_unpack(&blob, buffer) != SLURM_SUCCESS) return SLURM_ERROR;
  if (blob == NULL) return SLURM_SUCCESS;
  if (!is_controller()) {
    if (!SLURM_AT_LEAST(25, 5)) free_much_later(blob);
    *data = blob;
    return SLURM_SUCCESS;
  }
  uint64_t handle = 0;
  const int result = log_failure(fabric_controller_adopt(blob->bytes, blob->size, &handle));
  free(blob);
  *data = (void*)(uintptr_t)handle;
  return result;
}

void job_data_free(void* job_record) {
  if (job_record_mismatch(job_record) != NULL) return;
  void** slot = job_switch_slot(job_record);
  if (is_controller()) {
    fabric_controller_complete((uintptr_t)*slot);
  } else {
    free(*slot);
    *slot = NULL;
  }
}
