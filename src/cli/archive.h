#pragma once

#include <string>

#include "os/sys_dir.h"

namespace fabric {

// A tar archive in GNU's format. It names no owner or time, so equal recordings give equal bytes.
std::string to_tar(const Recording& recording);

std::string to_gzip(const std::string& bytes);

}  // namespace fabric
