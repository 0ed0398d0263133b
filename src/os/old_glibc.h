// The calls that RHEL 8's C library lacks.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#if !__GLIBC_PREREQ(2, 30)
inline pid_t gettid() { return static_cast<pid_t>(syscall(SYS_gettid)); }

inline ssize_t getdents64(int folder, void* entries, size_t size) {
  return syscall(SYS_getdents64, folder, entries, size);
}
#endif

#if !__GLIBC_PREREQ(2, 32)
inline const char* strerrordesc_np(int code) { return strerror(code); }
#endif
