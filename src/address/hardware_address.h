// IPoIB interfaces and their addresses: 4 bytes of flags and queue pair, 8 of subnet prefix, and
// the 8 of the port's GUID.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inventory/values.h"
#include "os/sys_dir.h"

namespace fabric {

using HardwareAddress = std::array<uint8_t, 20>;

struct VirtualFunction {
  std::string pci;
  std::string driver;
  std::string card;            // the physical function's PCI address
  std::string card_interface;  // empty if it has none, as for the rest
  std::optional<uint32_t> index;
  std::optional<Guid> node_guid;
};

struct InfinibandInterface {
  std::string name;
  HardwareAddress address;
  std::optional<VirtualFunction> vf;
};

// Throws Error if there is no such interface, or it is not InfiniBand.
InfinibandInterface read_infiniband_interface(const SysDir& root, const std::string& name);
std::vector<InfinibandInterface> find_infiniband_interfaces(const SysDir& root);

// The address that 8 or 20 colon-separated bytes ask for. Throws Error if they are malformed, or
// the kernel would refuse them.
HardwareAddress parse_new_address(std::string_view text, const HardwareAddress& current);

Guid guid_of(const HardwareAddress& address);

template <size_t Size>
std::string colon_hex(const std::array<uint8_t, Size>& bytes) {
  return format_hex_groups(bytes.data(), Size, 2);
}

}  // namespace fabric
