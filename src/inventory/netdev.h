// The network interfaces that go with RDMA ports.
#pragma once

#include <string>

#include "inventory/rdma.h"
#include "os/sys_dir.h"

namespace fabric {

// Fills in the port's interface, its state and its bond. `function` is the adapter's sysfs device,
// `class_net` is /sys/class/net, and `parent` the interface below a software device.
void find_netdev(RdmaPort& port, bool only_port, const SysDir& function, const SysDir& class_net,
                 const std::string& parent);

// The adapter's port that an interface belongs to.
uint32_t port_of_netdev(const SysDir& netdev);

}  // namespace fabric
