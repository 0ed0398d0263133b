// Preloaded into slurmd, and so into slurmstepd. There it times each call from a plugin into the
// core and each dlopen of ours, and appends "PID NAME MICROSECONDS" to /scratch/calls.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"

static bool in_slurmstepd;

// slurmstepd changes its name later.
__attribute__((constructor)) static void note_program(void) {
  in_slurmstepd = strcmp(program_invocation_short_name, "slurmstepd") == 0;
}

static void note(const char* name, double start) {
  const double elapsed = microseconds() - start;
  if (!in_slurmstepd) return;
  const int calls = open("/scratch/calls", O_WRONLY | O_APPEND | O_CLOEXEC);
  if (calls < 0) return;
  dprintf(calls, "%d %s %.1f\n", getpid(), name, elapsed);
  close(calls);
}

static void* real_dlopen(const char* path, int flags) {
  static void* (*real)(const char*, int);
  if (real == NULL) real = dlsym(RTLD_NEXT, "dlopen");
  return real(path, flags);
}

// The sandbox has no other GRES plugin in use.
void* dlopen(const char* path, int flags) {
  const double start = microseconds();
  void* plugin = real_dlopen(path, flags);
  if (path != NULL && (strstr(path, "fabric.so") != NULL || strstr(path, "/gres_") != NULL)) {
    note("dlopen", start);
  }
  return plugin;
}

// The core's functions take at most six arguments, all integers or pointers, so one type of
// function can pass on any of them.
typedef long any_function(long, long, long, long, long, long);

#define TIMED(name)                                                                    \
  long name(long a, long b, long c, long d, long e, long f) {                          \
    static any_function* real;                                                         \
    if (real == NULL) {                                                                \
      real = dlsym(real_dlopen("libslurm-fabric.so", RTLD_LAZY | RTLD_NOLOAD), #name); \
    }                                                                                  \
    const double start = microseconds();                                               \
    const long result = real(a, b, c, d, e, f);                                        \
    note(#name, start);                                                                \
    return result;                                                                     \
  }

// The build lists all that the core exports.
#ifdef FUNCTIONS
FUNCTIONS
#endif
