// Changes to network interfaces. Failures throw SystemError. Only sfabric links this.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace fabric {

enum class GuidKind { node, port };

void set_link_address(const std::string& interface, std::span<const uint8_t> address);

// `card` is an interface of the physical function.
void set_vf_guid(const std::string& card, uint32_t vf, GuidKind kind, uint64_t guid);

}  // namespace fabric
