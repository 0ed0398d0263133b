#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "inventory/values.h"
#include "os/sys_dir.h"

namespace fabric {

// A character device as the kernel describes it, whether or not /dev agrees.
struct DeviceNode {
  std::string path;  // "/dev/infiniband/uverbs0"
  std::optional<DeviceNumber> number;

  std::string name() const { return path.substr(path.rfind('/') + 1); }
};

// Takes the number from the `dev` attribute of a sysfs entry. Nothing if there is no such entry.
std::optional<DeviceNode> read_device_node(const SysDir& entry, std::string path);

// Looks in /proc/devices for the whole name.
std::optional<uint32_t> find_character_major(const SysDir& root, std::string_view driver);

}  // namespace fabric
