#include "inventory/device_node.h"

#include "inventory/attribute.h"

namespace fabric {

std::optional<DeviceNode> read_device_node(const SysDir& entry, std::string path) {
  if (!entry) return std::nullopt;
  return DeviceNode{std::move(path), read_as(parse_device_number, entry, "dev")};
}

std::optional<uint32_t> find_character_major(const SysDir& root, std::string_view driver) {
  return parse_character_major(root.content("proc/devices", kLargestTable).value_or(""), driver);
}

}  // namespace fabric
