// What procfs says of NVIDIA's IMEX channel driver. Each function reads one small file, so they
// suit a step's launch: find_imex_major(SysDir::open_root()).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "os/sys_dir.h"

namespace fabric {

constexpr std::string_view kImexDriverName = "nvidia-caps-imex-channels";
constexpr std::string_view kImexChannelFolder = "/dev/nvidia-caps-imex-channels";

// From /proc/driver/nvidia/params.
struct ImexParameters {
  std::optional<uint32_t> channel_count;  // valid minors are 0 to this - 1
  std::optional<uint32_t> create_channel0;
  std::optional<uint32_t> modify_device_files;
  std::optional<uint32_t> device_file_mode;
};

// Nothing if the driver is not loaded, or has ImexChannelCount=0.
std::optional<uint32_t> find_imex_major(const SysDir& root);
ImexParameters read_imex_parameters(const SysDir& root);

}  // namespace fabric
