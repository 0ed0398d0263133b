// Preloaded into a Slurm daemon. Whoever reads the FIFO /scratch/heap-DAEMON gets the bytes that it
// has allocated and not freed. Resident memory would also count what malloc keeps for later.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void* answer_readers(void* path) {
  for (int fifo = 0; (fifo = open(path, O_WRONLY | O_CLOEXEC)) >= 0; close(fifo)) {
    const struct mallinfo2 heap = mallinfo2();
    dprintf(fifo, "%zu\n", heap.uordblks + heap.hblkhd);
  }
  return NULL;
}

__attribute__((constructor)) static void start_gauge(void) {
  static char path[64];
  snprintf(path, sizeof path, "/scratch/heap-%s", program_invocation_short_name);
  if (access(path, W_OK) < 0) return;
  // The daemon's children are to run as they always do.
  unsetenv("LD_PRELOAD");

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  pthread_create(&thread, NULL, answer_readers, path);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
