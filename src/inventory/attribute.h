#pragma once

#include <string_view>

#include "inventory/values.h"
#include "os/sys_dir.h"

namespace fabric {

// Reads an attribute through one of the parsers in values.h.
template <typename Parser>
auto read_as(Parser parse, const SysDir& folder, std::string_view name) {
  const auto text = folder.text(name);
  return text ? parse(*text) : std::nullopt;
}

inline std::optional<uint32_t> read_number(const SysDir& folder, std::string_view name) {
  return read_as(parse_number, folder, name);
}

// Empty if it is unknown.
inline std::string read_text(const SysDir& folder, std::string_view name) {
  return folder.text(name).value_or("");
}

}  // namespace fabric
