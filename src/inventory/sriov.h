#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "inventory/values.h"
#include "os/sys_dir.h"

namespace fabric {

// The index of each of a card's virtual functions, by PCI address.
inline std::map<std::string, uint32_t> read_vf_indices(const SysDir& card) {
  std::map<std::string, uint32_t> indices;
  for (uint32_t index = 0; const auto address = card.link_name("virtfn" + std::to_string(index));
       ++index) {
    indices[*address] = index;
  }
  return indices;
}

}  // namespace fabric
