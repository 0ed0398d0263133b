#include "switch/blob.h"

#include <stdlib.h>
#include <string.h>

#include "slurm/prototypes.h"

struct blob* blob_new(const char* bytes, size_t size) {
  if (size == 0) return NULL;
  struct blob* blob = malloc(sizeof *blob + size);
  if (blob == NULL) return NULL;
  blob->size = size;
  memcpy(blob->bytes, bytes, size);
  return blob;
}

struct blob* blob_copy(const struct blob* blob) {
  return blob != NULL ? blob_new(blob->bytes, blob->size) : NULL;
}

int blob_unpack(struct blob** blob, void* buffer) {
  char* bytes = NULL;
  uint32_t size = 0;
  if (slurm_unpackmem_ptr(&bytes, &size, buffer) != SLURM_SUCCESS) return SLURM_ERROR;
  *blob = blob_new(bytes, size);
  return size == 0 || *blob != NULL ? SLURM_SUCCESS : SLURM_ERROR;
}

void blob_pack(const struct blob* blob, void* buffer) {
  slurm_packmem(blob != NULL ? blob->bytes : NULL, blob != NULL ? blob->size : 0, buffer);
}
