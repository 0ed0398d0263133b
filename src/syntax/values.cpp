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

constexpr uint64_t kDay = 24 * 3600;

// "600", "10m" or "10minutes".
std::optional<uint64_t> parse_with_unit(std::string_view text) {
  constexpr std::pair<std::string_view, uint64_t> kUnits[] = {
      {"seconds", 1}, {"minutes", 60}, {"hours", 3600}, {"days", kDay}, {"weeks", 7 * kDay}};
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_unsigned(text.substr(0, digits));
  const std::string unit = to_lower(text.substr(digits));
  for (const auto& [name, scale] : kUnits) {
    if (number && *number <= UINT32_MAX && name.starts_with(unit)) return *number * scale;
  }
  return std::nullopt;
}

// MINUTES:SECONDS, HOURS:MINUTES:SECONDS or DAYS-HOURS[:MINUTES[:SECONDS]].
std::optional<uint64_t> parse_slurm_time(std::string_view text) {
  const bool has_days = text.find('-') != text.npos;
  std::vector<uint64_t> scales = {kDay, 3600, 60, 1};
  const auto colons = std::ranges::count(text, ':');
  if (colons > 2) return std::nullopt;
  if (!has_days) scales.erase(scales.begin(), scales.end() - colons - 1);
  uint64_t total = 0;
  for (size_t field = 0;; ++field) {
    const size_t end = text.find(has_days && field == 0 ? '-' : ':');
    const auto number = parse_unsigned(text.substr(0, end));
    if (!number || *number > UINT32_MAX) return std::nullopt;
    total += *number * scales[field];
    if (end == text.npos) return total;
    text.remove_prefix(end + 1);
  }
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

std::string Value::absolute_path() const {
  if (!text_.starts_with('/') || !has_only(text_, "/-_.+@:"))
    reject("an absolute path without spaces");
  return std::string(text_);
}

uint32_t Value::seconds(uint32_t most_days) const {
  const auto total =
      text_.find_first_of(":-") != text_.npos ? parse_slurm_time(text_) : parse_with_unit(text_);
  if (!total || *total > most_days * kDay) {
    reject(
        "seconds, a whole number with s, m, h or d (such as 600 or 10m), or "
        "[DAYS-]HOURS:MINUTES:SECONDS, up to " +
        (most_days == 7 ? "a week" : std::to_string(most_days) + " days"));
  }
  return *total;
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

HostList Value::hosts(std::string_view list) const {
  const std::string form = "a host list such as gb[01-18],gb20, a NodeSet, feature{NAME} or ALL";
  HostList hosts;
  try {
    hosts = HostList(list);
  } catch (const Error& error) {
    reject(form + ", but " + error.what());
  }
  if (hosts.empty() || !has_only(list, "-_.[], \t")) reject(form);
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
