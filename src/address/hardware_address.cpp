#include "address/hardware_address.h"

#include <net/if_arp.h>

#include <algorithm>

#include "inventory/attribute.h"
#include "inventory/netdev.h"
#include "inventory/sriov.h"
#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr size_t kFixedBytes = 12;

bool is_infiniband(const SysDir& netdev) {
  return read_number(netdev, "type") == ARPHRD_INFINIBAND;
}

// On a card with two ports, the GUID is set through the interface of the same port.
std::string find_card_interface(const SysDir& card, const SysDir& vf_netdev) {
  std::vector<std::string> names = card.dir("net").children();
  std::erase_if(names, [&](const std::string& name) {
    const SysDir netdev = card.dir("net/" + name);
    return !is_infiniband(netdev) || netdev.text("parent");
  });
  for (const std::string& name : names) {
    if (names.size() == 1 || port_of_netdev(card.dir("net/" + name)) == port_of_netdev(vf_netdev)) {
      return name;
    }
  }
  return "";
}

std::optional<VirtualFunction> read_virtual_function(const SysDir& netdev) {
  const SysDir function = netdev.dir("device");
  const SysDir card = function.dir("physfn");
  if (!card) return std::nullopt;
  VirtualFunction vf{function.name(), function.link_name("driver").value_or(""), card.name(),
                     find_card_interface(card, netdev)};
  const auto indices = read_vf_indices(card);
  if (indices.contains(vf.pci)) vf.index = indices.at(vf.pci);
  for (const std::string& name : function.dir("infiniband").children()) {
    vf.node_guid = read_as(parse_guid, function, "infiniband/" + name + "/node_guid");
  }
  return vf;
}

std::optional<InfinibandInterface> read_interface(const SysDir& netdev, const std::string& name) {
  InfinibandInterface interface { .name = name };
  const auto bytes = parse_hex_groups(read_text(netdev, "address"), 2);
  if (!bytes || bytes->size() != interface.address.size()) return std::nullopt;
  std::copy(bytes->begin(), bytes->end(), interface.address.begin());
  interface.vf = read_virtual_function(netdev);
  return interface;
}

}  // namespace

InfinibandInterface read_infiniband_interface(const SysDir& root, const std::string& name) {
  const bool is_name = !name.empty() && name.find('/') == name.npos && name != "." && name != "..";
  const SysDir netdev = is_name ? root.dir("sys/class/net/" + name) : SysDir();
  if (!netdev) throw Error("there is no interface " + quote(name) + "; sfabric address lists them");
  if (!is_infiniband(netdev)) {
    throw Error(name + " is not an InfiniBand interface; use ip link for other kinds");
  }
  auto interface = read_interface(netdev, name);
  if (!interface) throw Error("cannot read a 20-byte address for " + name + " from sysfs");
  return std::move(*interface);
}

std::vector<InfinibandInterface> find_infiniband_interfaces(const SysDir& root) {
  std::vector<InfinibandInterface> interfaces;
  const SysDir netdevs = root.dir("sys/class/net");
  for (const std::string& name : netdevs.children()) {
    const SysDir netdev = netdevs.dir(name);
    if (!is_infiniband(netdev)) continue;
    if (auto interface = read_interface(netdev, name)) interfaces.push_back(std::move(*interface));
  }
  return interfaces;
}

HardwareAddress parse_new_address(std::string_view text, const HardwareAddress& current) {
  const auto bytes = parse_hex_groups(text, 2);
  if (!bytes) {
    throw Error(quote(text) + " is not an address; write each byte as two hexadecimal digits, " +
                "with colons between them");
  }
  HardwareAddress address = current;
  if (bytes->size() != Guid().size() && bytes->size() != address.size()) {
    throw Error("the address has " + std::to_string(bytes->size()) +
                " bytes; give all 20, or the 8 of the GUID");
  }
  std::copy_backward(bytes->begin(), bytes->end(), address.end());
  if (!std::equal(address.begin(), address.begin() + kFixedBytes, current.begin())) {
    throw Error("the first 12 bytes cannot change; keep " +
                format_hex_groups(current.data(), kFixedBytes, 2) + ", or give just the last 8");
  }
  if (guid_of(address) == Guid{}) throw Error("the GUID, the last 8 bytes, must not be zero");
  return address;
}

Guid guid_of(const HardwareAddress& address) {
  Guid guid;
  std::copy(address.begin() + kFixedBytes, address.end(), guid.begin());
  return guid;
}

}  // namespace fabric
