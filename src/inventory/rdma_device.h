#pragma once

#include <string>

#include "inventory/rdma.h"

namespace fabric {

constexpr const char* kBridgeReason = "it is an NVSwitch bridge, which only Fabric Manager uses";

// Reads what one entry of /sys/class/infiniband says of itself. `many` tells that the node has so
// many devices that the GID tables of virtual functions are to be read briefly.
RdmaDevice read_rdma_device(const std::string& name, const SysDir& folder, const SysDir& class_net,
                            bool many);

}  // namespace fabric
