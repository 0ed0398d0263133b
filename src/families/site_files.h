// Files in which a site gives libraries their defaults. A variable of ours would override them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/sys_dir.h"

namespace fabric {

constexpr std::string_view kNcclConf = "etc/nccl.conf";
constexpr std::string_view kUcxConf = "etc/ucx/ucx.conf";

// The last value in a file of NAME=VALUE lines.
std::optional<std::string> site_setting(const SysDir& root, std::string_view file,
                                        std::string_view name);
// The same for the files that enroot adds to every container's environment.
std::optional<std::string> enroot_setting(const SysDir& root, std::string_view name);

}  // namespace fabric
