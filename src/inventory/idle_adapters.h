#pragma once

#include <vector>

#include "inventory/rdma.h"

namespace fabric {

// The adapters on the PCI bus that none of these devices belongs to.
std::vector<IdleAdapter> find_idle_adapters(const SysDir& root,
                                            const std::vector<RdmaDevice>& devices);

}  // namespace fabric
