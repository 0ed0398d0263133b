#include "syntax/values.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

const std::string* find_word(const std::vector<std::string>& words, std::string_view word) {
  for (const std::string& candidate : words) {
    if (equals_ignoring_case(candidate, word)) return &candidate;
  }
  return nullptr;
}

}  // namespace

void Value::reject(const std::string& accepted_form) const {
  throw Error(std::string(place_) + ": " + std::string(key_) + "=" + quote(text_) +
              " is not valid; expected " + accepted_form);
}

uint32_t Value::number(uint32_t least, uint32_t most) const {
  const auto number = parse_unsigned(text_);
  if (!number || *number < least || *number > most) {
    reject("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return *number;
}

uint32_t Value::seconds() const {
  constexpr uint32_t kWeek = 7 * 24 * 3600;
  const size_t digits = std::min(text_.find_first_not_of("0123456789"), text_.size());
  const std::string unit = to_lower(text_.substr(digits));
  const uint32_t scale = unit.empty() || unit == "s" ? 1
                         : unit == "m"               ? 60
                         : unit == "h"               ? 3600
                                                     : 0;
  const auto number = parse_unsigned(text_.substr(0, digits));
  if (!number || scale == 0 || *number > kWeek / scale) {
    reject("seconds, or a whole number with s, m or h (such as 600 or 10m), up to a week");
  }
  return *number * scale;
}

bool Value::yes_or_no() const {
  const std::string word = to_lower(text_);
  if (word == "yes" || word == "true" || word == "on" || word == "1") return true;
  if (word != "no" && word != "false" && word != "off" && word != "0") reject("yes or no");
  return false;
}

std::string Value::one_of(const std::vector<std::string>& choices) const {
  const std::string* choice = find_word(choices, text_);
  if (choice == nullptr) reject("one of " + join(choices, ", "));
  return *choice;
}

HostList Value::hosts() const {
  const std::string form = "a host list such as gb[01-18],gb20";
  HostList hosts;
  try {
    hosts = HostList(text_);
  } catch (const Error& error) {
    reject(form + ", but " + error.what());
  }
  if (hosts.empty() || !has_only(text_, "-_.[], \t")) reject(form);
  return hosts;
}

std::optional<Value> find_value(const ConfigLine& line, std::string_view key) {
  std::optional<Value> found;
  for (const Setting& setting : line.settings) {
    if (!equals_ignoring_case(setting.key, key)) continue;
    if (found) throw Error(line.place + ": " + std::string(key) + " is given twice; keep one");
    found.emplace(line, key, setting.value);
  }
  return found;
}

void allow_only(const ConfigLine& line, const std::vector<std::string>& keys) {
  for (const Setting& setting : line.settings) {
    if (find_word(keys, setting.key) == nullptr) reject_key(line, setting, keys);
  }
}

void reject_key(const ConfigLine& line, const Setting& setting,
                const std::vector<std::string>& keys) {
  throw Error(line.place + ": unknown key " + quote(setting.key) + "; the keys accepted here are " +
              join(keys, ", "));
}

}  // namespace fabric
