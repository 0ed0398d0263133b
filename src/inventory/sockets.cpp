#include "inventory/sockets.h"

#include <algorithm>
#include <set>

#include "inventory/attribute.h"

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
  std::map<uint32_t, uint32_t> index_of_socket;  // in the order of their first CPUs
  std::vector<std::set<std::string>> cores;
  const SysDir cpus = root.dir("sys/devices/system/cpu");
  for (const std::string& name : cpus.children()) {
    const auto cpu = parse_numbered_name(name, "cpu");
    const SysDir topology = cpu ? cpus.dir(name + "/topology") : SysDir();
    if (!topology) continue;  // offline
    auto socket = read_number(topology, "physical_package_id");
    if (kind == SocketKind::numa_node) {
      socket = numa_nodes.contains(*cpu) ? std::optional(numa_nodes.at(*cpu)) : std::nullopt;
    }
    auto core = topology.text("thread_siblings_list");
    if (!core) core = topology.text("core_id");
    if (!socket || !core) return;

    const uint32_t index = index_of_socket.try_emplace(*socket, cores.size()).first->second;
    cores.resize(index_of_socket.size());
    cores[index].insert(*core);
    socket_of_cpu_[*cpu] = index;
  }
  const auto like_first = [&](const auto& socket) { return socket.size() == cores[0].size(); };
  if (cores.size() > 1 && std::all_of(cores.begin(), cores.end(), like_first)) {
    cores_per_socket_ = cores[0].size();
  }
}

std::string Sockets::cores_near(std::string_view cpu_list) const {
  if (cores_per_socket_ == 0) return "";
  std::set<uint32_t> sockets;
  for (const uint32_t cpu : parse_cpu_list(cpu_list).value_or(CpuList())) {
    if (socket_of_cpu_.contains(cpu)) sockets.insert(socket_of_cpu_.at(cpu));
  }
  if (sockets.size() != 1) return "";
  const uint32_t first = *sockets.begin() * cores_per_socket_;
  const std::string last = std::to_string(first + cores_per_socket_ - 1);
  return cores_per_socket_ == 1 ? last : std::to_string(first) + "-" + last;
}

}  // namespace fabric
