// Typed reading of a line's settings, with errors that name the key, the place and the form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/host_list.h"
#include "syntax/lines.h"

namespace fabric {

// Refers into its line, and so must not outlive it.
class Value {
 public:
  Value(const ConfigLine& line, std::string_view key, std::string_view text)
      : place_(line.place), key_(key), text_(text) {}

  std::string_view text() const { return text_; }
  uint32_t number(uint32_t least, uint32_t most) const;
  uint32_t seconds(uint32_t most_days = 7) const;
  std::string absolute_path() const;
  bool yes_or_no() const;
  // Returns the choice as the list spells it.
  std::string one_of(const std::vector<std::string>& choices) const;
  // `list` is what the value comes to once its names of sets are replaced.
  HostList hosts(std::string_view list) const;

  [[noreturn]] void reject(const std::string& accepted_form) const;

 private:
  std::string_view place_;
  std::string_view key_;
  std::string_view text_;
};

// Throws if the line has the key twice.
std::optional<Value> find_value(const ConfigLine& line, std::string_view key);

void allow_only(const ConfigLine& line, const std::vector<std::string>& keys);
[[noreturn]] void reject_key(const ConfigLine& line, const Setting& setting,
                             const std::vector<std::string>& keys);

}  // namespace fabric
