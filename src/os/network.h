#pragma once

#include <set>
#include <string>
#include <vector>

namespace fabric {

std::string host_name();

// A host's addresses as text, IPv4 first and loopback last. Empty if the name does not resolve.
std::vector<std::string> resolve_host(const std::string& name);
// Empty if the address has no name.
std::string name_of_address(const std::string& address);
bool is_loopback(const std::string& address);
// This host's address on the way to that one. It sends nothing.
std::string source_address_for(const std::string& address);

// The interfaces that are up and have an IP address other than a link-local one of IPv6.
std::set<std::string> interfaces_with_addresses();

}  // namespace fabric
