// Preloaded into a daemon, this makes one of the product's system calls fail with EIO.
//
// /scratch/fault holds "TITLE CALL N": in a process whose title matches the pattern TITLE, the
// product's N-th CALL fails. /scratch/fault-met then appears. Slurm's own calls pass.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

static void read_line(const char* path, char* line, int size) {
  FILE* file = fopen(path, "re");
  if (file == NULL || fgets(line, size, file) == NULL) line[0] = '\0';
  if (file != NULL) fclose(file);
}

static bool fails(const char* call, const void* caller) {
  static long seen;
  char fault[128];
  char title[128];
  Dl_info library;
  if (dladdr(caller, &library) == 0 || strstr(library.dli_fname, "fabric") == NULL) return false;
  read_line("/scratch/fault", fault, sizeof fault);
  read_line("/proc/self/cmdline", title, sizeof title);

  char* rest = NULL;
  const char* pattern = strtok_r(fault, " ", &rest);
  if (pattern == NULL || fnmatch(pattern, title, 0) != 0) return false;
  if (strcmp(strtok_r(NULL, " ", &rest), call) != 0 || ++seen != strtol(rest, NULL, 10)) {
    return false;
  }
  fclose(fopen("/scratch/fault-met", "we"));
  errno = EIO;
  return true;
}

// Every call here takes only integers and pointers, which both ABIs pass in registers.
#define WORDS long a, long b, long c, long d, long e, long f, long g
#define INTERCEPT(function, result, call)                    \
  result intercept_##function(WORDS) __asm__(#function);     \
  result intercept_##function(WORDS) {                       \
    if (fails(call, __builtin_return_address(0))) return -1; \
    result (*real)(WORDS) = NULL;                            \
    *(void**)&real = dlsym(RTLD_NEXT, #function);            \
    return real(a, b, c, d, e, f, g);                        \
  }
#define INTERCEPT_BY_NAME(function) INTERCEPT(function, int, #function)

INTERCEPT(syscall, long, a == SYS_bpf ? "bpf" : "")
INTERCEPT_BY_NAME(unshare)
INTERCEPT_BY_NAME(mount)
INTERCEPT_BY_NAME(umount2)
INTERCEPT_BY_NAME(mkdirat)
INTERCEPT_BY_NAME(mknodat)
INTERCEPT_BY_NAME(symlinkat)
INTERCEPT_BY_NAME(fchownat)
INTERCEPT_BY_NAME(fchmodat)
INTERCEPT_BY_NAME(fchmod)
INTERCEPT_BY_NAME(flock)
INTERCEPT_BY_NAME(renameat)
INTERCEPT_BY_NAME(open)
INTERCEPT_BY_NAME(openat)
INTERCEPT_BY_NAME(close)
INTERCEPT_BY_NAME(fstat)
INTERCEPT_BY_NAME(fstatat)
INTERCEPT_BY_NAME(fstatfs)
INTERCEPT(read, long, "read")
INTERCEPT(readlinkat, long, "readlinkat")
INTERCEPT(getdents64, long, "getdents64")
