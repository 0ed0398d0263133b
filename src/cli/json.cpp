#include "cli/json.h"

#include "cli/json_document.h"

namespace fabric {
namespace {

std::string pci_id(std::optional<uint32_t> id) { return id ? "0x" + to_hex(*id, 4) : ""; }

Json of_pci(const PciFunction& pci) {
  return {{"pci", pci.address},
          {"vendor", pci_id(pci.vendor)},
          {"device_id", pci_id(pci.device)},
          {"driver", pci.driver},
          {"numa_node", known(pci.numa_node)}};
}

Json of_node(const std::optional<DeviceNode>& node) {
  if (!node) return {};
  return {{"path", node->path},
          {"major", node->number ? Json(node->number->major) : Json()},
          {"minor", node->number ? Json(node->number->minor) : Json()}};
}

Json of_imex(const ImexInventory& imex) {
  return {{"major", known(imex.major)},
          {"channel_count", known(imex.parameters.channel_count)},
          {"create_channel0", known(imex.parameters.create_channel0)},
          {"modify_device_files", known(imex.parameters.modify_device_files)},
          {"device_file_mode", known(imex.parameters.device_file_mode)},
          {"clique", imex.status.clique.id},
          {"clique_reason", imex.status.clique.reason},
          {"ready", known(imex.status.ready)},
          {"ready_reason", imex.status.unready_reason}};
}

Json of_gid(const GidEntry& entry) {
  return {{"index", entry.index},
          {"gid", format_hex_groups(entry.gid.bytes.data(), entry.gid.bytes.size(), 4)},
          {"address", to_ip_address(entry.gid)},
          {"roce_version", known(entry.roce_version)},
          {"netdev", entry.netdev}};
}

Json of_bond(const std::optional<Bond>& bond) {
  if (!bond) return {};
  return {{"name", bond->name}, {"members", bond->members}, {"members_down", bond->members_down}};
}

Json of_port(const RdmaPort& port) {
  return {{"number", port.number},
          {"protocol", port.protocol},
          {"state", state_name(port.state)},
          {"physical_state", physical_state_name(port.physical_state)},
          {"active", port.active()},
          {"usable", port.usable()},
          {"reason", port.reason},
          {"rate_mbps", known(port.rate_mbps)},
          {"netdev", port.netdev},
          {"netdev_state", port.netdev_state},
          {"bond", of_bond(port.bond)},
          {"physfn_port", known(port.physfn_port)},
          {"umad", of_node(port.umad)},
          {"issm", of_node(port.issm)},
          {"gid_index", known(port.gid_index)},
          {"gids", each(port.gids, of_gid)}};
}

Json of_adapter(const RdmaDevice& device) {
  return joined(
      {{{"name", device.name}},
       of_pci(device.pci),
       {{"role", device.management ? "management" : "data"},
        {"software", device.software},
        {"reason", device.reason},
        {"physfn", device.physfn},
        {"physfn_device", device.physfn_device},
        {"vf_index", known(device.vf_index)},
        {"enabled_vfs", known(device.enabled_vfs)},
        {"total_vfs", known(device.total_vfs)},
        {"node_guid", device.node_guid ? format_hex_groups(device.node_guid->data(), 8, 4) : ""},
        {"firmware", device.firmware},
        {"board", device.board},
        {"uverbs", of_node(device.uverbs)},
        {"ports", each(device.ports, of_port)}}});
}

Json of_idle_adapter(const IdleAdapter& adapter) {
  return joined({of_pci(adapter.pci), {{"reason", adapter.reason}}});
}

Json of_accelerator(const Accelerator& device) {
  return joined({{{"name", device.name}, {"kind", device.kind}},
                 of_pci(device.pci),
                 {{"state", device.state}, {"reason", device.reason}}});
}

Json of_queue(const WorkQueue& queue) {
  return {{"name", queue.name},     {"kind", queue.kind},
          {"device", queue.device}, {"numa_node", known(queue.pci.numa_node)},
          {"state", queue.state},   {"mode", queue.mode},
          {"type", queue.type},     {"usable", queue.usable()},
          {"reason", queue.reason}, {"node", of_node(queue.node)}};
}

Json of_gpu(const Gpu& gpu) {
  return joined({{{"render_minor", gpu.render_minor}},
                 of_pci(gpu.pci),
                 {{"gfx_target", gpu.gfx_target},
                  {"kfd_node", known(gpu.kfd_node)},
                  {"partition", known(gpu.partition)},
                  {"node", of_node(gpu.node)}}});
}

Json of_idle_partition(const DeviceNode& node) {
  return {{"node", of_node(node)}, {"reason", kIdlePartitionReason}};
}

Json of_unit(const GresEntry& entry) {
  return {{"gres", entry.gres},           {"name", entry.unit.name},
          {"type", entry.unit.type},      {"pci", entry.unit.pci.address},
          {"shares", entry.unit.shares},  {"cores", entry.cores},
          {"files", files_of(entry.unit)}};
}

Json of_finding(const Finding& finding) {
  return {{"id", finding.id},
          {"severity", severity_name(finding)},
          {"cause", finding.cause},
          {"cure", finding.cure}};
}

Json of_interface(const InfinibandInterface& interface) {
  const VirtualFunction vf = interface.vf.value_or(VirtualFunction());
  return {{"name", interface.name},
          {"address", colon_hex(interface.address)},
          {"guid", colon_hex(guid_of(interface.address))},
          {"physfn", vf.card},
          {"vf_index", known(vf.index)}};
}

}  // namespace

std::string probe_json(const Inventory& inventory) {
  const auto& [imex, rdma, idxd, drm, pci_gpus, failures] = inventory;
  return document(
      {{"imex", of_imex(imex)},
       {"rdma",
        {{"devices", each(rdma.devices, of_adapter)},
         {"idle_adapters", each(rdma.idle_adapters, of_idle_adapter)},
         {"rdma_cm", of_node(rdma.rdma_cm)},
         {"peermem", rdma.peer_memory}}},
       {"idxd",
        {{"devices", each(idxd.devices, of_accelerator)}, {"queues", each(idxd.queues, of_queue)}}},
       {"drm",
        {{"gpus", each(drm.gpus, of_gpu)},
         {"idle_partitions", each(drm.idle_partitions, of_idle_partition)},
         {"kfd", of_node(drm.kfd)}}},
       {"failures", failures}});
}

std::string features_json(const std::string& node, const Features& features) {
  return document({{"node", node}, {"features", features}});
}

std::string gres_json(const std::string& node, const std::vector<GresEntry>& entries) {
  return document(
      {{"node", node}, {"gres", gres_value(entries)}, {"units", each(entries, of_unit)}});
}

std::string check_json(const std::string& node, const std::string& status, const Findings& findings,
                       const std::vector<std::string>& actions) {
  return document({{"node", node},
                   {"status", status},
                   {"findings", each(findings, of_finding)},
                   {"actions", actions}});
}

std::string channels_json(const std::string& node, const std::vector<JobOnNode>& jobs) {
  const auto of_job = [&](const JobOnNode& job) -> Json {
    return {{"job_id", job.grant.job_id},
            {"user_id", job.grant.user_id},
            {"user", job.user},
            {"channels", job.grant.channels_on(node)},
            {"refusal", job.grant.refusal}};
  };
  return document({{"node", node}, {"jobs", each(jobs, of_job)}});
}

std::string domains_json(const ReportedDomains& domains, const Names& unplaced,
                         const std::vector<Disagreement>& conflicts) {
  const auto of_clique = [](const auto& clique) -> Json {
    return {{"id", clique.first}, {"nodes", to_host_list(clique.second)}};
  };
  const auto of_domain = [&](const auto& domain) -> Json {
    return {{"cluster_uuid", domain.first},
            {"nodes", to_host_list(domain.second.nodes)},
            {"cliques", each(domain.second.cliques, of_clique)}};
  };
  const auto of_conflict = [](const Disagreement& conflict) -> Json {
    return {{"source", conflict.source},
            {"nodes", to_host_list(conflict.nodes)},
            {"cause", conflict.cause},
            {"cure", conflict.cure}};
  };
  return document({{"domains", each(domains, of_domain)},
                   {"unplaced", to_host_list(unplaced)},
                   {"conflicts", each(conflicts, of_conflict)}});
}

std::string interfaces_json(const std::vector<InfinibandInterface>& interfaces) {
  return document({{"interfaces", each(interfaces, of_interface)}});
}

std::string address_change_json(const InfinibandInterface& interface,
                                const HardwareAddress& address, const AddressChange& change,
                                bool dry_run) {
  return document(
      {{"name", interface.name},
       {"old_address", colon_hex(interface.address)},
       {"address", colon_hex(address)},
       {"dry_run", dry_run},
       {"steps", each(change.steps, [](const ChangeStep& step) { return step.description; })}});
}

}  // namespace fabric
