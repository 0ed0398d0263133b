#include "inventory/imex_driver.h"

#include "inventory/device_node.h"
#include "inventory/values.h"

namespace fabric {

std::optional<uint32_t> find_imex_major(const SysDir& root) {
  return find_character_major(root, kImexDriverName);
}

ImexParameters read_imex_parameters(const SysDir& root) {
  const std::string text = root.content("proc/driver/nvidia/params", kLargestTable).value_or("");
  return {
      .channel_count = parse_keyed_number(text, "ImexChannelCount"),
      .create_channel0 = parse_keyed_number(text, "CreateImexChannel0"),
      .modify_device_files = parse_keyed_number(text, "ModifyDeviceFiles"),
      .device_file_mode = parse_keyed_number(text, "DeviceFileMode"),
  };
}

}  // namespace fabric
