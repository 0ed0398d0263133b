#include "inventory/device_node.h"

#include "inventory/attribute.h"
#include "os/error.h"

namespace fabric {

std::optional<DeviceNode> read_device_node(const SysDir& entry, std::string path) {
  if (!entry) return std::nullopt;
  return DeviceNode{.path = std::move(path), .number = read_as(parse_device_number, entry, "dev")};
}

std::optional<uint32_t> find_character_major(const SysDir& root, std::string_view driver) {
  const auto table = root.content("proc/devices", kLargestTable);
  if (!table && root.is_this_machine()) throw Error("/proc/devices is missing; mount /proc");
  return parse_character_major(table.value_or(""), driver);
}

}  // namespace fabric
