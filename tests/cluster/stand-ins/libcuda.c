// Stands in for libcuda.so.1. As in NVIDIA's driver, a process takes the lowest channel that it may
// open, needs one to export or import, and imports only from the same channel. Between nodes it
// also needs one clique and both daemons. The nodes share /proc, and so the memory.
#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { invalid_value = 1, invalid_handle = 400, not_permitted = 800, not_ready = 802 };
enum { fabric_handle = 8, fabric_attribute = 128, grain = 2 << 20, text_size = 64 };

struct handle {
  int channel;
  int process;
  int file;
  char host[8];
  char clique[44];
};

static void read_line(const char* path, char* text, int size) {
  FILE* file = fopen(path, "re");
  if (file == NULL || fgets(text, size, file) == NULL) text[0] = '\0';
  if (file != NULL) fclose(file);
}

static bool has_fault(const char* name) {
  char fault[text_size];
  read_line("/run/fault", fault, sizeof fault);
  return strstr(fault, name) != NULL;
}

static bool daemon_is_ready(const char* host) {
  char text[text_size];
  snprintf(text, sizeof text, "/scratch/imex/%s.state", host);
  read_line(text, text, sizeof text);
  return strstr(text, "READY") != NULL;
}

static struct handle own_place(void) {
  struct handle place = {.channel = -1, .process = getpid()};
  glob_t found = {0};
  glob("/dev/nvidia-caps-imex-channels/*", 0, NULL, &found);
  for (size_t at = 0; at < found.gl_pathc; ++at) {
    struct stat status;
    if (access(found.gl_pathv[at], R_OK) < 0 || stat(found.gl_pathv[at], &status) < 0) continue;
    const int channel = (int)minor(status.st_rdev);
    if (place.channel < 0 || channel < place.channel) place.channel = channel;
  }
  globfree(&found);
  gethostname(place.host, sizeof place.host - 1);
  read_line("/run/clique", place.clique, sizeof place.clique);
  return place;
}

int cuInit(unsigned flags) {
  if (has_fault("segv")) _exit(139);
  return flags == 0 ? 0 : invalid_value;
}

int cuGetErrorName(int error, const char** name) {
  *name = error == not_permitted ? "CUDA_ERROR_NOT_PERMITTED"
          : error == not_ready   ? "CUDA_ERROR_SYSTEM_NOT_READY"
                                 : "CUDA_ERROR_INVALID_HANDLE";
  return 0;
}

int cuDeviceGet(int* device, int ordinal) { return *device = ordinal; }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  *value = attribute == fabric_attribute;
  return device;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  *context = context;
  return device;
}

int cuCtxSetCurrent(void* context) { return context != NULL ? 0 : invalid_value; }
int cuCtxSynchronize(void) { return 0; }

int cuMemGetAllocationGranularity(size_t* size, const int* properties, int option) {
  *size = grain;
  return properties[1] == fabric_handle && option == 0 ? 0 : invalid_value;
}

int cuMemCreate(uint64_t* allocation, size_t size, const int* properties, uint64_t flags) {
  if (size % grain != 0 || properties[1] != fabric_handle || flags != 0) return invalid_value;
  if (own_place().channel < 0) return not_permitted;
  *allocation = memfd_create("gpu", 0);
  return ftruncate((int)*allocation, (off_t)size);
}

int cuMemAddressReserve(void** address, size_t size, size_t alignment, void* near, uint64_t flags) {
  *address = mmap(near, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return alignment == 0 && flags == 0 ? 0 : invalid_value;
}

int cuMemMap(void* address, size_t size, size_t offset, uint64_t allocation, uint64_t flags) {
  void* mapped =
      mmap(address, size, PROT_NONE, MAP_SHARED | MAP_FIXED, (int)allocation, (off_t)offset);
  return mapped == address && flags == 0 ? 0 : invalid_value;
}

int cuMemSetAccess(void* address, size_t size, const int* access, size_t count) {
  return count == 1 ? mprotect(address, size, access[2]) : invalid_value;
}

int cuMemcpyHtoD_v2(void* to, const void* from, size_t size) {
  memcpy(to, from, size);
  return 0;
}

int cuMemcpyDtoH_v2(char* to, const void* from, size_t size) {
  memcpy(to, from, size);
  to[size - 1] ^= has_fault("corrupt") ? 1 : 0;
  return 0;
}

int cuMemExportToShareableHandle(struct handle* handle, uint64_t allocation, int type,
                                 uint64_t flags) {
  *handle = own_place();
  handle->file = (int)allocation;
  return type == fabric_handle && flags == 0 ? 0 : invalid_value;
}

int cuMemImportFromShareableHandle(uint64_t* allocation, const struct handle* handle, int type) {
  const struct handle own = own_place();
  FILE* log = fopen("/scratch/imex/imports", "ae");
  if (log != NULL) {
    fprintf(log, "%s %s\n", handle->host, own.host);
    fclose(log);
  }
  if (type != fabric_handle || strcmp(own.clique, handle->clique) != 0) return invalid_handle;
  if (own.channel != handle->channel && !has_fault("any-channel")) return not_permitted;
  if (strcmp(own.host, handle->host) != 0 &&
      !(daemon_is_ready(own.host) && daemon_is_ready(handle->host)))
    return not_ready;
  char path[text_size];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", handle->process, handle->file);
  const int file = open(path, O_RDWR);
  *allocation = file;
  return file < 0 ? invalid_handle : 0;
}
