// Device programs on cgroup v2.
#pragma once

#include <cstdint>
#include <optional>

#include "os/fd.h"

namespace fabric {

// From now on the cgroup and those below it can open or create no character device of this major
// but the one minor. The programs that applied to it before still do. It lasts as long as the
// cgroup.
void restrict_major(const Fd& cgroup, uint32_t major, std::optional<uint32_t> allowed_minor);

}  // namespace fabric
