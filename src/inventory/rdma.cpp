#include "inventory/rdma.h"

#include <algorithm>
#include <map>
#include <set>

#include "inventory/attribute.h"
#include "inventory/idle_adapters.h"
#include "inventory/netdev.h"
#include "inventory/rdma_device.h"
#include "inventory/sriov.h"
#include "os/threads.h"

namespace fabric {
namespace {

constexpr size_t kManyDevices = 32;
constexpr const char* kNoVerbsReason = "it has no verbs entry in sysfs; ib_uverbs is not loaded";
constexpr const char* kNoGidReason = "it is Ethernet with no GID, so it does no RoCE";
constexpr const char* kNodeFolder = "/dev/infiniband/";

// Nodes are matched by the device that they name. Their numbers follow no order.
void attach_nodes(const SysDir& root, std::vector<RdmaDevice>& devices) {
  std::map<std::string, RdmaDevice*> by_name;
  for (RdmaDevice& device : devices) by_name[device.name] = &device;

  for (const char* class_path : {"sys/class/infiniband_verbs", "sys/class/infiniband_mad"}) {
    const SysDir entries = root.dir(class_path);
    for (const std::string& name : entries.names()) {
      const SysDir entry = entries.dir(name);
      const auto owner = by_name.find(read_text(entry, "ibdev"));
      if (owner == by_name.end()) continue;
      const auto node = read_device_node(entry, kNodeFolder + name);
      if (parse_numbered_name(name, "uverbs")) {
        owner->second->uverbs = node;
        continue;
      }
      const auto number = read_number(entry, "port");
      for (RdmaPort& port : owner->second->ports) {
        if (port.number != number) continue;
        if (parse_numbered_name(name, "umad")) port.umad = node;
        if (parse_numbered_name(name, "issm")) port.issm = node;
      }
    }
  }
}

// Reports differ on which of a bridge's four functions carry the mark.
void spread_bridge_role(std::vector<RdmaDevice>& devices) {
  std::set<std::string> slots;
  for (const RdmaDevice& device : devices) {
    if (device.reason == kBridgeReason && !device.pci.address.empty()) {
      slots.insert(device.pci.slot());
    }
  }
  for (RdmaDevice& device : devices) {
    if (device.management || !slots.contains(device.pci.slot())) continue;
    device.management = true;
    device.role_unchecked = false;
    device.reason = kBridgeReason;
  }
}

void bind_ports(RdmaDevice& function, const RdmaDevice& card, const SysDir& class_net) {
  function.physfn_device = card.name;
  for (RdmaPort& port : function.ports) {
    if (card.ports.size() == 1) {
      port.physfn_port = card.ports.front().number;
    } else if (card.ports.size() == function.ports.size()) {
      port.physfn_port = port.number;
    } else if (const SysDir netdev = port.netdev.empty() ? SysDir() : class_net.dir(port.netdev)) {
      port.physfn_port = port_of_netdev(netdev);
    }
  }
}

void bind_virtual_functions(const SysDir& root, const SysDir& class_net,
                            std::vector<RdmaDevice>& devices) {
  std::map<std::string, const RdmaDevice*> cards;
  for (const RdmaDevice& device : devices) {
    if (!device.is_virtual() && !device.management) cards.emplace(device.pci.address, &device);
  }
  std::map<std::string, std::map<std::string, uint32_t>> indices_by_card;
  for (RdmaDevice& device : devices) {
    if (!device.is_virtual()) continue;
    const auto [indices, is_new] = indices_by_card.try_emplace(device.physfn);
    if (is_new) indices->second = read_vf_indices(root.dir("sys/bus/pci/devices/" + device.physfn));
    const auto index = indices->second.find(device.pci.address);
    if (index != indices->second.end()) device.vf_index = index->second;
    const auto card = cards.find(device.physfn);
    if (card != cards.end()) bind_ports(device, *card->second, class_net);
  }
}

std::string why_inactive(const RdmaPort& port) {
  if (!port.state) return "its state cannot be read";
  if (port.state == kPortInit || port.state == kPortArmed) {
    return "it is stuck in " + state_name(port.state) + ": no subnet manager has brought it up";
  }
  return "it is " + state_name(port.state) +
         (port.physical_state ? " (" + physical_state_name(port.physical_state) + ")" : "");
}

void explain(RdmaDevice& device) {
  const bool any_rdma = std::ranges::any_of(device.ports, &RdmaPort::does_rdma);
  if (device.reason.empty() && !device.ports.empty() && !any_rdma) device.reason = kNoGidReason;
  for (RdmaPort& port : device.ports) {
    port.reason = device.reason;
    if (port.usable() && !port.does_rdma()) port.reason = kNoGidReason;
    if (port.usable() && !port.active()) port.reason = why_inactive(port);
  }
  if (device.uverbs || !device.reason.empty()) return;
  device.reason = kNoVerbsReason;
  for (RdmaPort& port : device.ports) {
    if (port.usable()) port.reason = device.reason;
  }
}

bool has_peer_memory(const SysDir& root) {
  return root.dir("sys/module/nvidia_peermem") || root.dir("sys/kernel/mm/memory_peers/nv_mem") ||
         root.dir("sys/kernel/mm/memory_peers/nv_mem_nc");
}

std::string name_of(std::optional<uint32_t> number, const std::vector<const char*>& names) {
  if (!number) return "";
  return *number < names.size() ? names[*number] : std::to_string(*number);
}

}  // namespace

RdmaInventory probe_rdma(const SysDir& root) {
  RdmaInventory rdma;
  const SysDir class_net = root.dir("sys/class/net");
  const SysDir entries = root.dir("sys/class/infiniband");
  const std::vector<std::string> names = entries.children();
  // Each device takes hundreds of system calls, and its driver may ask the firmware in some.
  rdma.devices.resize(names.size());
  for_each_index_in_parallel(names.size(), [&](size_t at) {
    if (const SysDir folder = entries.dir(names[at])) {
      rdma.devices[at] =
          read_rdma_device(names[at], folder, class_net, names.size() > kManyDevices);
    }
  });
  std::erase_if(rdma.devices, [](const RdmaDevice& device) { return device.name.empty(); });
  attach_nodes(root, rdma.devices);
  spread_bridge_role(rdma.devices);
  bind_virtual_functions(root, class_net, rdma.devices);
  std::for_each(rdma.devices.begin(), rdma.devices.end(), explain);

  rdma.idle_adapters = find_idle_adapters(root, rdma.devices);
  rdma.rdma_cm =
      read_device_node(root.dir("sys/class/misc/rdma_cm"), kNodeFolder + std::string("rdma_cm"));
  const SysDir capabilities = root.dir("sys/class/infiniband_ucaps");
  for (const std::string& name : capabilities.children()) {
    const auto node = read_device_node(capabilities.dir(name), kNodeFolder + name);
    if (node && is_plain_name(name)) rdma.capabilities.push_back(*node);
  }
  rdma.peer_memory = has_peer_memory(root);
  return rdma;
}

std::vector<uint32_t> active_ports(const SysDir& root, const std::string& device,
                                   const std::vector<uint32_t>& ports) {
  std::vector<uint32_t> active;
  for (const uint32_t number : ports) {
    const std::string path =
        "sys/class/infiniband/" + device + "/ports/" + std::to_string(number) + "/state";
    if (RdmaPort{.state = read_as(parse_enumerated, root, path)}.active()) active.push_back(number);
  }
  return active;
}

std::string port_name(const RdmaDevice& device, const RdmaPort& port) {
  return device.name + " port " + std::to_string(port.number);
}

std::string cable_of(const RdmaDevice& device, const RdmaPort& port) {
  // InfiniBand interfaces name no connector. There function N in either slot is the card's port N.
  const bool by_function = port.protocol == "ib" && !device.pci.address.empty();
  const bool has_guid = std::ranges::any_of(device.card_guid.value_or(Guid()), std::identity());
  if (!has_guid || (port.connector.empty() && !by_function)) {
    return port_name(device, port);
  }
  const std::string connector =
      by_function ? device.pci.address.substr(device.pci.slot().size()) : port.connector;
  return format_hex_groups(device.card_guid->data(), 8, 4) + connector + ":" +
         std::to_string(port.number);
}

std::string state_name(std::optional<uint32_t> state) {
  return name_of(state, {"NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER"});
}

std::string physical_state_name(std::optional<uint32_t> state) {
  return name_of(state, {"0", "Sleep", "Polling", "Disabled", "PortConfigurationTraining", "LinkUp",
                         "LinkErrorRecovery", "Phy Test"});
}

}  // namespace fabric
