#include "inventory/sockets.h"

#include <algorithm>
#include <set>

#include "inventory/attribute.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

using CpuList = std::vector<uint32_t>;

std::map<uint32_t, uint32_t> read_numa_nodes_by_cpu(const SysDir& root) {
  std::map<uint32_t, uint32_t> nodes;
  const SysDir folder = root.dir("sys/devices/system/node");
  for (const std::string& name : folder.children()) {
    const auto node = parse_numbered_name(name, "node");
    const auto cpus = node ? read_as(parse_cpu_list, folder, name + "/cpulist") : std::nullopt;
    for (const uint32_t cpu : cpus.value_or(CpuList())) nodes[cpu] = *node;
  }
  return nodes;
}

}  // namespace

Sockets::Sockets(const SysDir& root, SocketKind kind) {
  const auto numa_nodes = read_numa_nodes_by_cpu(root);
  // Slurm follows hwloc: packages in the order of their first CPUs, and likewise within each.
  using Rank = std::pair<uint32_t, uint32_t>;
  std::map<uint32_t, uint32_t> first_cpu_of_package;
  std::map<uint32_t, Rank> rank_of_socket;
  std::map<uint32_t, Rank> rank_of_cpu;
  std::map<Rank, std::set<std::string>> cores;
  const SysDir cpus = root.dir("sys/devices/system/cpu");
  for (const std::string& name : cpus.children()) {
    const auto cpu = parse_numbered_name(name, "cpu");
    const SysDir topology = cpu ? cpus.dir(name + "/topology") : SysDir();
    if (!topology) continue;  // offline
    const auto package = read_number(topology, "physical_package_id");
    auto socket = package;
    if (kind == SocketKind::numa_node) {
      socket = numa_nodes.contains(*cpu) ? std::optional(numa_nodes.at(*cpu)) : std::nullopt;
    }
    auto core = topology.text("thread_siblings_list");
    if (!core) core = topology.text("core_id");
    if (!package || !socket || !core) return;

    const uint32_t first_cpu = first_cpu_of_package.try_emplace(*package, *cpu).first->second;
    const Rank rank = rank_of_socket.try_emplace(*socket, first_cpu, *cpu).first->second;
    cores[rank].insert(*core);
    rank_of_cpu[*cpu] = rank;
  }
  for (const auto& [cpu, rank] : rank_of_cpu) {
    socket_of_cpu_[cpu] = std::distance(cores.begin(), cores.find(rank));
  }
  const auto like_first = [&](const auto& socket) {
    return socket.second.size() == cores.begin()->second.size();
  };
  if (cores.size() > 1 && std::all_of(cores.begin(), cores.end(), like_first)) {
    layout_ = {.sockets = cores.size(), .cores_per_socket = cores.begin()->second.size()};
  }
}

Sockets sockets_as_slurm_has_them(const SysDir& root, const std::vector<ConfigLine>& slurm_conf,
                                  const std::string& node) {
  const NodeLines nodes(slurm_conf);
  const ConfigLine* line = nodes.line_of(node);
  const std::string parameters = setting_of(slurm_conf, "SlurmdParameters") + "," +
                                 (line != nullptr ? setting_of(*line, "Parameters") : "");
  // sysfs puts a device near a NUMA node's CPUs, and says nothing of a cache's.
  if (lists_entry(parameters, "l3cache_as_socket")) return {};
  const bool by_numa = lists_entry(parameters, "numa_node_as_socket");
  const Sockets sockets(root, by_numa ? SocketKind::numa_node : SocketKind::package);
  // A node with no line is dynamic, and describes itself by its hardware.
  const bool agree = line != nullptr ? core_layout_of(*line) == sockets.layout()
                                     : !lists_entry(parameters, "config_overrides");
  return agree ? sockets : Sockets();
}

std::string Sockets::cores_near(std::string_view cpu_list) const {
  const uint64_t cores = layout_.cores_per_socket;
  if (cores == 0) return "";
  std::set<uint32_t> sockets;
  for (const uint32_t cpu : parse_cpu_list(cpu_list).value_or(CpuList())) {
    if (socket_of_cpu_.contains(cpu)) sockets.insert(socket_of_cpu_.at(cpu));
  }
  if (sockets.size() != 1) return "";
  const uint64_t first = *sockets.begin() * cores;
  const std::string last = std::to_string(first + cores - 1);
  return cores == 1 ? last : std::to_string(first) + "-" + last;
}

}  // namespace fabric
