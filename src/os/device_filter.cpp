#include "os/device_filter.h"

#include <linux/bpf.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/error.h"
#include "os/file.h"

// These are a few plain system calls; libbpf would add its load time to every step.

namespace fabric {
namespace {

// The kernel rejects an attribute whose unused bytes are not zero.
bpf_attr blank_attribute() {
  bpf_attr attribute;
  memset(&attribute, 0, sizeof attribute);
  return attribute;
}

int bpf(bpf_cmd command, bpf_attr& attribute) {
  return static_cast<int>(syscall(SYS_bpf, command, &attribute, sizeof attribute));
}

std::vector<bpf_insn> assemble(const DeviceRules& rules) {
  std::vector<bpf_insn> code;
  const auto load = [&](size_t field) {
    code.push_back({BPF_LDX | BPF_MEM | BPF_W, BPF_REG_2, BPF_REG_1, static_cast<int16_t>(field)});
  };
  const auto skip_if = [&](uint8_t comparison, uint32_t value, size_t instructions) {
    const auto opcode = static_cast<uint8_t>(BPF_JMP | comparison);
    code.push_back(
        {opcode, BPF_REG_2, 0, static_cast<int16_t>(instructions), static_cast<int32_t>(value)});
  };
  constexpr size_t kVerdictSize = 2;
  const auto verdict = [&](bool allow) {
    code.push_back({BPF_ALU64 | BPF_MOV, BPF_REG_0, 0, 0, allow ? 1 : 0});
    code.push_back({BPF_JMP | BPF_EXIT});
  };

  load(offsetof(bpf_cgroup_dev_ctx, access_type));
  code.push_back({BPF_ALU | BPF_AND, BPF_REG_2, 0, 0, 0xffff});  // the low half is the device type
  skip_if(BPF_JEQ, BPF_DEVCG_DEV_CHAR, kVerdictSize);
  verdict(true);
  for (const auto& [major, minors] : rules) {
    load(offsetof(bpf_cgroup_dev_ctx, major));
    skip_if(BPF_JNE, major, 1 + minors.size() + kVerdictSize);
    load(offsetof(bpf_cgroup_dev_ctx, minor));
    for (size_t at = 0; at < minors.size(); ++at)
      skip_if(BPF_JEQ, minors[at], minors.size() - at - 1 + kVerdictSize);
    verdict(false);
  }
  verdict(true);
  return code;
}

Fd load_program(const std::vector<bpf_insn>& code) {
  bpf_attr attribute = blank_attribute();
  attribute.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
  attribute.insns = reinterpret_cast<uintptr_t>(code.data());
  attribute.insn_cnt = code.size();
  attribute.license = reinterpret_cast<uintptr_t>("GPL");
  strcpy(attribute.prog_name, "slurm_fabric");
  return Fd(check_call(bpf(BPF_PROG_LOAD, attribute), "load the device program"));
}

std::vector<uint32_t> program_ids(const Fd& cgroup, uint32_t query_flags) {
  std::vector<uint32_t> ids(256);
  bpf_attr attribute = blank_attribute();
  attribute.query.target_fd = cgroup.get();
  attribute.query.attach_type = BPF_CGROUP_DEVICE;
  attribute.query.query_flags = query_flags;
  attribute.query.prog_ids = reinterpret_cast<uintptr_t>(ids.data());
  attribute.query.prog_cnt = ids.size();
  check_call(bpf(BPF_PROG_QUERY, attribute), "list the cgroup's device programs");
  ids.resize(attribute.query.prog_cnt);
  return ids;
}

// Those that apply to the cgroup's parent and are not attached to the cgroup itself.
std::vector<Fd> missing_programs(const Fd& cgroup, const Fd& parent) {
  // Another step of the job may replace the job's program between the query and the opening.
  for (int tries_left = 20;; --tries_left) {
    std::vector<uint32_t> had = program_ids(cgroup, 0);
    std::vector<Fd> programs;
    bool replaced = false;
    for (const uint32_t id : program_ids(parent, BPF_F_QUERY_EFFECTIVE)) {
      if (std::find(had.begin(), had.end(), id) != had.end()) continue;
      had.push_back(id);
      bpf_attr attribute = blank_attribute();
      attribute.prog_id = id;
      const int program = bpf(BPF_PROG_GET_FD_BY_ID, attribute);
      replaced = program < 0 && errno == ENOENT && tries_left > 0;
      if (replaced) break;
      programs.emplace_back(check_call(program, "open the job's device program"));
    }
    if (!replaced) return programs;
  }
}

void attach(const Fd& cgroup, const Fd& program) {
  bpf_attr attribute = blank_attribute();
  attribute.target_fd = cgroup.get();
  attribute.attach_bpf_fd = program.get();
  attribute.attach_type = BPF_CGROUP_DEVICE;
  attribute.attach_flags = BPF_F_ALLOW_MULTI;
  check_call(bpf(BPF_PROG_ATTACH, attribute), "attach a device program to the step's cgroup");
}

}  // namespace

bool keep_parents_programs(const Fd& cgroup) {
  const Fd parent = open_folder_at(cgroup, "..");
  const bool parent_has_one = !program_ids(parent, 0).empty();
  for (const Fd& program : missing_programs(cgroup, parent)) attach(cgroup, program);
  return parent_has_one;
}

void restrict_devices(const Fd& cgroup, const DeviceRules& rules) {
  attach(cgroup, load_program(assemble(rules)));
}

}  // namespace fabric
