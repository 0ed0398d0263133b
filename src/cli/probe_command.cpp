#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "os/text.h"

namespace fabric {
namespace {

std::string number(std::optional<uint32_t> value) { return value ? std::to_string(*value) : ""; }

std::string vendor(const PciFunction& pci) { return pci.vendor ? vendor_name(*pci.vendor) : ""; }

Cell verdict(const std::string& reason) {
  return reason.empty() ? Cell("yes", Tone::good) : Cell("no: " + reason, Tone::warning);
}

std::string chosen_gid(const RdmaPort& port) {
  for (const GidEntry& entry : port.gids) {
    if (port.protocol != "roce" || entry.index != port.gid_index) continue;
    return std::to_string(entry.index) + ": " + to_ip_address(entry.gid) +
           (entry.roce_version ? " v" + number(entry.roce_version) : "");
  }
  return "";
}

std::string interface(const RdmaPort& port) {
  return port.netdev +
         (port.bond && port.bond->name != port.netdev ? " in " + port.bond->name : "") +
         (port.netdev_state == "down" ? " (down)" : "");
}

Row port_row(const RdmaDevice& device, const RdmaPort& port, const std::string& port_number) {
  return {device.name,
          port_number,
          port.protocol + (device.software ? " (software)" : ""),
          state_name(port.state),
          port.rate_mbps ? describe_rate(*port.rate_mbps) : "",
          interface(port),
          chosen_gid(port),
          device.pci.address,
          number(device.pci.numa_node),
          device.physfn_device.empty() ? device.physfn : device.physfn_device,
          verdict(port.reason)};
}

void print_rdma(Console& console, const RdmaInventory& rdma) {
  for (const bool management : {false, true}) {
    std::vector<Row> rows;
    for (const RdmaDevice& device : rdma.devices) {
      if (device.management != management) continue;
      for (const RdmaPort& port : device.ports) {
        rows.push_back(port_row(device, port, std::to_string(port.number)));
      }
      if (device.ports.empty()) rows.push_back(port_row(device, {.reason = "it has no ports"}, ""));
    }
    print_table(console,
                {management ? "MANAGEMENT" : "RDMA", "PORT", "PROTOCOL", "STATE", "RATE",
                 "INTERFACE", "GID", "PCI", "NUMA", "VF OF", "USABLE"},
                rows);
    if (!management && !rows.empty()) {
      console.out += std::string("rdma_cm is ") + (rdma.rdma_cm ? "loaded" : "missing") +
                     (rdma.peer_memory ? "; GPUDirect peer memory is loaded\n" : "\n");
    }
  }
  std::vector<Row> idle;
  for (const IdleAdapter& adapter : rdma.idle_adapters) {
    idle.push_back({adapter.pci.address, vendor(adapter.pci), verdict(adapter.reason)});
  }
  print_table(console, {"RDMA ADAPTER", "VENDOR", "USABLE"}, idle);
}

void print_imex(Console& console, const ImexInventory& imex) {
  if (!imex.major && !imex.parameters.channel_count) return;
  const ImexStatus& status = imex.status;
  const Cell driver = imex.major ? Cell("major " + number(imex.major)) : Cell("off", Tone::warning);
  print_table(console, {"IMEX", "CHANNELS", "CLIQUE", "DAEMON READY"},
              {{driver, number(imex.parameters.channel_count),
                status.clique.reason.empty() ? status.clique.id : "none: " + status.clique.reason,
                status.ready.has_value() ? verdict(status.unready_reason) : Cell("")}});
}

void print_idxd(Console& console, const IdxdInventory& idxd) {
  std::vector<Row> rows;
  for (const WorkQueue& queue : idxd.queues) {
    rows.push_back({queue.name, queue.kind, queue.mode, queue.type, number(queue.pci.numa_node),
                    queue.node ? queue.node->path : "", verdict(queue.reason)});
  }
  print_table(console, {"QUEUE", "KIND", "MODE", "TYPE", "NUMA", "NODE", "USABLE"}, rows);
  rows.clear();
  for (const Accelerator& device : idxd.devices) {
    if (device.reason.empty()) continue;
    rows.push_back({device.name, device.pci.address, verdict(device.reason)});
  }
  print_table(console, {"ACCELERATOR", "PCI", "USABLE"}, rows);
}

void print_drm(Console& console, const DrmInventory& drm) {
  std::vector<Row> rows;
  for (const Gpu& gpu : drm.gpus) {
    rows.push_back({gpu.node.name(), vendor(gpu.pci), gpu.pci.driver, gpu.gfx_target,
                    gpu.pci.address, number(gpu.partition), number(gpu.pci.numa_node)});
  }
  print_table(console, {"RENDER", "VENDOR", "DRIVER", "TARGET", "PCI", "PARTITION", "NUMA"}, rows);
  if (drm.idle_partitions.empty()) return;
  console.out +=
      "Render nodes of unused GPU partitions: " + std::to_string(drm.idle_partitions.size()) + "\n";
}

}  // namespace

int probe_command(const Options& options, Console& console) {
  const Inventory inventory = probe(options, console);
  report_failures(inventory, console);
  if (options.has("json")) {
    console.out = probe_json(inventory);
    return 0;
  }
  print_rdma(console, inventory.rdma);
  print_imex(console, inventory.imex);
  print_idxd(console, inventory.idxd);
  print_drm(console, inventory.drm);
  if (console.out.empty() && inventory.failures.empty())
    console.out = "No RDMA, IMEX, DSA, IAA or render hardware was found.\n";
  return 0;
}

}  // namespace fabric
