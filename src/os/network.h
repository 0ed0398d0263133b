#pragma once

#include <set>
#include <string>

namespace fabric {

// The interfaces that are up and have an IP address other than a link-local one of IPv6.
std::set<std::string> interfaces_with_addresses();

}  // namespace fabric
