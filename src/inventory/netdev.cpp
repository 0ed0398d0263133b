#include "inventory/netdev.h"

#include <algorithm>

#include "inventory/attribute.h"
#include "os/text.h"

namespace fabric {
namespace {

// An IPoIB address ends in the port's GUID, which is not the node's.
bool has_port_guid(const SysDir& netdev, const RdmaPort& port) {
  if (port.gids.empty()) return false;
  const Guid guid = port.gids.front().gid.guid();
  const auto address = parse_hex_groups(read_text(netdev, "address"), 2);
  return address && address->size() == 20 &&
         std::equal(guid.begin(), guid.end(), address->begin() + 12);
}

std::string match_netdev(const RdmaPort& port, bool only_port, const SysDir& netdevs) {
  std::string by_number;
  std::string any;
  for (const std::string& name : netdevs.children()) {
    const SysDir netdev = netdevs.dir(name);
    if (!netdev || netdev.text("parent")) continue;  // an IPoIB child, for another partition
    if (has_port_guid(netdev, port)) return name;
    if (by_number.empty() && port_of_netdev(netdev) == port.number) by_number = name;
    // A function with one port can number its interface by the card's ports.
    if (any.empty() && only_port) any = name;
  }
  return by_number.empty() ? any : by_number;
}

std::optional<Bond> find_bond(const SysDir& netdev, const SysDir& class_net) {
  for (const char* path : {"bonding", "master/bonding"}) {
    const SysDir bonding = netdev.dir(path);
    if (!bonding) continue;
    Bond bond{.name = bonding.dir("..").name()};
    const std::string members = read_text(bonding, "slaves");
    for (const std::string_view member : split(members, " ")) bond.members.emplace_back(member);
    std::sort(bond.members.begin(), bond.members.end(), natural_less);
    for (const std::string& name : bond.members) {
      const SysDir member = is_plain_name(name) ? class_net.dir(name) : SysDir();
      const std::string state =
          member.text("bonding_slave/mii_status").value_or(read_text(member, "operstate"));
      if (state == "down" || state == "lowerlayerdown") bond.members_down.push_back(name);
    }
    return bond;
  }
  return std::nullopt;
}

}  // namespace

uint32_t port_of_netdev(const SysDir& netdev) {
  // Old kernels keep the number in dev_id. New ones log a notice when that is read, so it is the
  // last resort.
  const auto index = read_number(netdev, "dev_port");
  return (index ? *index : read_number(netdev, "dev_id").value_or(0)) + 1;
}

void find_netdev(RdmaPort& port, bool only_port, const SysDir& function, const SysDir& class_net,
                 const std::string& parent) {
  // The first GIDs are the port's own; later ones can belong to VLANs above it.
  port.netdev = parent;
  for (const GidEntry& entry : port.gids) {
    if (port.netdev.empty()) port.netdev = entry.netdev;
  }
  if (port.netdev.empty()) port.netdev = match_netdev(port, only_port, function.dir("net"));
  if (port.netdev.empty()) return;

  SysDir netdev = function.dir("net/" + port.netdev);
  if (!netdev) netdev = class_net.dir(port.netdev);
  port.netdev_state = read_text(netdev, "operstate");
  port.connector = read_text(netdev, "phys_port_name");
  port.bond = find_bond(netdev, class_net);
}

}  // namespace fabric
