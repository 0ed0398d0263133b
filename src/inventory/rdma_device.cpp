#include "inventory/rdma_device.h"

#include <algorithm>

#include "inventory/attribute.h"
#include "inventory/netdev.h"

namespace fabric {
namespace {

enum NodeType : uint32_t { kRnic = 4, kUsnic, kUsnicUdp, kUnspecified };

bool is_omni_path(const RdmaDevice& device) {
  if (!device.pci.driver.empty()) return device.pci.driver == "hfi1";
  // Names can be changed, so they count only where there is no driver to ask.
  return device.board.find("Omni-Path") != std::string::npos || device.name.starts_with("hfi1_");
}

std::string protocol_of(const RdmaDevice& device, std::optional<uint32_t> node_type,
                        const std::string& link_layer) {
  if (node_type == kRnic) return "iwarp";
  if (node_type == kUsnic || node_type == kUsnicUdp) return "usnic";
  if (node_type == kUnspecified || device.pci.driver == "efa") return "efa";
  if (link_layer == "Ethernet") return "roce";
  if (is_omni_path(device)) return "opa";
  return link_layer == "InfiniBand" ? "ib" : "";
}

// A capture may lack the table, and a link that is down may have emptied it.
bool has_no_gid(const RdmaPort& port, const SysDir& table) {
  return table && port.gids.empty() && (port.active() || !table.text("0"));
}

bool has_infiniband(const RdmaDevice& device) {
  return std::any_of(device.ports.begin(), device.ports.end(),
                     [](const RdmaPort& port) { return port.protocol == "ib"; });
}

void read_role(RdmaDevice& device, const SysDir& function) {
  // sysfs has no mark for a ConnectX-8's management device but its name.
  if (parse_numbered_name(device.name, "smi")) {
    device.management = true;
    device.reason = "it is a subnet management (SMI) device, which carries no data";
    return;
  }
  // Reading vital product data is slow, so it is left to those that could be a bridge.
  if (device.is_virtual() || !has_infiniband(device) ||
      device.pci.vendor.value_or(kVendorMellanox) != kVendorMellanox) {
    return;
  }
  device.role_unchecked = function.denies("vpd");
  if (device.role_unchecked) return;
  const auto product_data = function.readable_part("vpd", kLargestTable);
  if (product_data && product_data->find("SMDL=SW_MNG") != std::string::npos) {
    device.management = true;
    device.reason = kBridgeReason;
  }
}

void read_virtualization(RdmaDevice& device, const SysDir& function, bool sub_function) {
  device.physfn = sub_function ? device.pci.address : function.link_name("physfn").value_or("");
  if (device.is_virtual()) return;
  device.enabled_vfs = read_number(function, "sriov_numvfs");
  device.total_vfs = read_number(function, "sriov_totalvfs");
}

}  // namespace

RdmaDevice read_rdma_device(const std::string& name, const SysDir& folder, const SysDir& class_net,
                            bool many) {
  RdmaDevice device{.name = name};
  const std::string parent = read_text(folder, "parent");
  const std::string description = read_text(folder, "node_desc");
  device.software =
      !parent.empty() || description == "rxe" || description == "Software iWARP stack";

  // A sub-function's interfaces hang off it, and the rest off the PCI function above.
  const SysDir own = parent.empty() ? folder.dir("device") : class_net.dir(parent + "/device");
  const SysDir above = is_pci_address(own.name()) ? SysDir() : find_pci_folder(own.dir("."));
  const SysDir& function = above ? above : own;
  device.pci = read_pci_function(function);
  read_virtualization(device, function, own.name().find(".sf.") != std::string::npos);
  device.node_guid = read_as(parse_guid, folder, "node_guid");
  device.card_guid = read_as(parse_guid, folder, "sys_image_guid");
  device.firmware = read_text(folder, "fw_ver");
  device.board = read_text(folder, "board_id");

  const auto node_type = read_as(parse_enumerated, folder, "node_type");
  const GidScan scan = many && device.is_virtual() ? GidScan::brief : GidScan::thorough;
  const SysDir ports = folder.dir("ports");
  for (const std::string& entry : ports.names()) {
    const auto number = parse_numbered_name(entry, "");
    const SysDir files = ports.dir(entry);
    if (!number || !files) continue;
    RdmaPort& port = device.ports.emplace_back();
    port.number = *number;
    port.protocol = protocol_of(device, node_type, read_text(files, "link_layer"));
    port.state = read_as(parse_enumerated, files, "state");
    port.physical_state = read_as(parse_enumerated, files, "phys_state");
    port.rate_mbps = read_as(parse_rate_mbps, files, "rate");
    port.gids = read_gid_table(files, port.protocol == "roce", scan);
    if (port.protocol == "roce" && has_no_gid(port, files.dir("gids"))) port.protocol = "ethernet";
    port.gid_index = choose_gid(port.gids, port.protocol == "roce");
  }
  for (RdmaPort& port : device.ports) {
    find_netdev(port, device.ports.size() == 1, own, class_net, parent);
  }

  read_role(device, function);
  // A new InfiniBand virtual function has no identity on the fabric. RoCE needs none.
  if (device.is_virtual() && has_infiniband(device) && device.node_guid == Guid{}) {
    device.reason = "it is a virtual function whose GUID is zero; set one with sfabric address";
  }
  return device;
}

}  // namespace fabric
