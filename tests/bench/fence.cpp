// usage: fence CGROUP ours|bare
// Prints the microseconds that it takes to fence an empty cgroup (v2), or to load and attach the
// shortest device program that there is.
#include <err.h>
#include <linux/bpf.h>
#include <sys/syscall.h>

#include <cstdio>
#include <cstring>

#include "clock.h"
#include "os/device_filter.h"
#include "os/error.h"
#include "os/file.h"

using namespace fabric;

namespace {

void attach_shortest_program(const Fd& cgroup) {
  const bpf_insn allow[] = {{BPF_ALU64 | BPF_MOV, BPF_REG_0, 0, 0, 1}, {BPF_JMP | BPF_EXIT}};
  static bpf_attr load;
  load.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
  load.insns = reinterpret_cast<uintptr_t>(allow);
  load.insn_cnt = std::size(allow);
  load.license = reinterpret_cast<uintptr_t>("GPL");
  static bpf_attr attach;
  attach.target_fd = cgroup.get();
  attach.attach_bpf_fd = check_call(syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load), "load");
  attach.attach_type = BPF_CGROUP_DEVICE;
  check_call(syscall(SYS_bpf, BPF_PROG_ATTACH, &attach, sizeof attach), "attach");
}

}  // namespace

int main(int count, char** words) try {
  if (count != 3) errx(2, "usage: fence CGROUP ours|bare");
  const double start = microseconds();
  if (strcmp(words[2], "bare") == 0) {
    attach_shortest_program(open_folder(words[1]));
  } else {
    const Fd cgroup = open_folder(words[1]);
    keep_parents_programs(cgroup);
    restrict_devices(cgroup, {{240, {1}}});
  }
  printf("%.1f\n", microseconds() - start);
} catch (const std::exception& error) {
  errx(1, "%s", error.what());
}
