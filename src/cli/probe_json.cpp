#include "cli/probe_json.h"

#include "cli/json.h"

namespace fabric {
namespace {

std::string pci_id(std::optional<uint32_t> id) { return id ? "0x" + to_hex(*id, 4) : ""; }

void write_pci(Json& json, const PciFunction& pci) {
  json.field("pci", pci.address);
  json.field("vendor", pci_id(pci.vendor));
  json.field("device_id", pci_id(pci.device));
  json.field("driver", pci.driver);
  json.field("numa_node", pci.numa_node);
}

void write_node(Json& json, std::string_view key, const std::optional<DeviceNode>& node) {
  if (!node) return json.key(key).null();
  json.key(key).object([&] {
    json.field("path", node->path);
    json.field("major", node->number ? std::optional(node->number->major) : std::nullopt);
    json.field("minor", node->number ? std::optional(node->number->minor) : std::nullopt);
  });
}

void write_imex(Json& json, const ImexInventory& imex) {
  json.field("major", imex.major);
  json.field("channel_count", imex.parameters.channel_count);
  json.field("create_channel0", imex.parameters.create_channel0);
  json.field("modify_device_files", imex.parameters.modify_device_files);
  json.field("device_file_mode", imex.parameters.device_file_mode);
  json.field("clique", imex.status.clique.id);
  json.field("clique_reason", imex.status.clique.reason);
  json.field("ready", imex.status.ready);
  json.field("ready_reason", imex.status.unready_reason);
}

void write_bond(Json& json, const std::optional<Bond>& bond) {
  if (!bond) return json.key("bond").null();
  json.key("bond").object([&] {
    json.field("name", bond->name);
    json.key("members").values(bond->members);
  });
}

void write_port(Json& json, const RdmaPort& port) {
  json.field("number", port.number);
  json.field("protocol", port.protocol);
  json.field("state", state_name(port.state));
  json.field("physical_state", physical_state_name(port.physical_state));
  json.field("active", port.active());
  json.field("usable", port.usable());
  json.field("reason", port.reason);
  json.field("rate_mbps", port.rate_mbps);
  json.field("netdev", port.netdev);
  json.field("netdev_state", port.netdev_state);
  write_bond(json, port.bond);
  json.field("physfn_port", port.physfn_port);
  write_node(json, "umad", port.umad);
  write_node(json, "issm", port.issm);
  json.field("gid_index", port.gid_index);
  json.key("gids").objects(port.gids, [&](const GidEntry& entry) {
    json.field("index", entry.index);
    json.field("gid", format_hex_groups(entry.gid.bytes.data(), entry.gid.bytes.size(), 4));
    json.field("address", to_ip_address(entry.gid));
    json.field("roce_version", entry.roce_version);
    json.field("netdev", entry.netdev);
  });
}

void write_device(Json& json, const RdmaDevice& device) {
  json.field("name", device.name);
  write_pci(json, device.pci);
  json.field("role", device.management ? "management" : "data");
  json.field("software", device.software);
  json.field("reason", device.reason);
  json.field("physfn", device.physfn);
  json.field("physfn_device", device.physfn_device);
  json.field("vf_index", device.vf_index);
  json.field("enabled_vfs", device.enabled_vfs);
  json.field("total_vfs", device.total_vfs);
  json.field("node_guid",
             device.node_guid ? format_hex_groups(device.node_guid->data(), 8, 4) : "");
  json.field("firmware", device.firmware);
  json.field("board", device.board);
  write_node(json, "uverbs", device.uverbs);
  json.key("ports").objects(device.ports, [&](const RdmaPort& port) { write_port(json, port); });
}

void write_rdma(Json& json, const RdmaInventory& rdma) {
  json.key("devices").objects(rdma.devices, [&](const RdmaDevice& d) { write_device(json, d); });
  json.key("idle_adapters").objects(rdma.idle_adapters, [&](const IdleAdapter& adapter) {
    write_pci(json, adapter.pci);
    json.field("reason", adapter.reason);
  });
  write_node(json, "rdma_cm", rdma.rdma_cm);
  json.field("peermem", rdma.peer_memory);
}

void write_idxd(Json& json, const IdxdInventory& idxd) {
  json.key("devices").objects(idxd.devices, [&](const Accelerator& device) {
    json.field("name", device.name);
    json.field("kind", device.kind);
    write_pci(json, device.pci);
    json.field("state", device.state);
    json.field("reason", device.reason);
  });
  json.key("queues").objects(idxd.queues, [&](const WorkQueue& queue) {
    json.field("name", queue.name);
    json.field("kind", queue.kind);
    json.field("device", queue.device);
    json.field("numa_node", queue.pci.numa_node);
    json.field("state", queue.state);
    json.field("mode", queue.mode);
    json.field("type", queue.type);
    json.field("usable", queue.usable());
    json.field("reason", queue.reason);
    write_node(json, "node", queue.node);
  });
}

void write_drm(Json& json, const DrmInventory& drm) {
  json.key("gpus").objects(drm.gpus, [&](const Gpu& gpu) {
    json.field("render_minor", gpu.render_minor);
    write_pci(json, gpu.pci);
    json.field("gfx_target", gpu.gfx_target);
    json.field("kfd_node", gpu.kfd_node);
    json.field("partition", gpu.partition);
    write_node(json, "node", gpu.node);
  });
  json.key("idle_partitions").objects(drm.idle_partitions, [&](const DeviceNode& node) {
    write_node(json, "node", node);
    json.field("reason", kIdlePartitionReason);
  });
  write_node(json, "kfd", drm.kfd);
}

}  // namespace

std::string inventory_json(const Inventory& inventory) {
  std::string text;
  Json json(text);
  json.document([&] {
    json.key("imex").object([&] { write_imex(json, inventory.imex); });
    json.key("rdma").object([&] { write_rdma(json, inventory.rdma); });
    json.key("idxd").object([&] { write_idxd(json, inventory.idxd); });
    json.key("drm").object([&] { write_drm(json, inventory.drm); });
  });
  return text;
}

}  // namespace fabric
