// Tells NCCL, UCX and enroot which adapters a step has, where that cannot mislead them.
#pragma once

#include "families/family.h"

namespace fabric {

void set_rdma_variables(const SysDir& root, const Holding& holding, Environment& environment);

}  // namespace fabric
