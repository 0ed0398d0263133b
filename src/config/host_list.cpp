#include "config/host_list.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr size_t kMostDigits = 18;
constexpr size_t kMostBrackets = 5;
constexpr size_t kLongestText = 255;

bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
}

std::string padded(uint64_t number, size_t width) {
  std::string digits = std::to_string(number);
  if (digits.size() < width) digits.insert(0, width - digits.size(), '0');
  return digits;
}

}  // namespace

HostList::HostList(std::string_view text) {
  while (!text.empty()) {
    if (text.front() == ',' || is_space(text.front())) {
      text.remove_prefix(1);
      continue;
    }
    patterns_.push_back(take_pattern(text));
    size_ += count(patterns_.back());
    if (size_ > kMostNames) throw Error("the host list has more than a million names");
  }
}

std::vector<HostList::Range> HostList::parse_ranges(std::string_view text) {
  std::vector<Range> ranges;
  for (const std::string_view part : split(text, ",")) {
    const size_t dash = part.find('-');
    const std::string_view low = trim(part.substr(0, dash));
    const std::string_view high = dash == part.npos ? low : trim(part.substr(dash + 1));
    const auto first = parse_unsigned(low);
    const auto last = parse_unsigned(high);
    if (!first || !last || *first > *last || std::max(low.size(), high.size()) > kMostDigits) {
      throw Error(quote(part) + " is not a number or a rising range");
    }
    ranges.push_back({*first, *last, low.size()});
  }
  if (ranges.empty()) throw Error("a pair of brackets is empty");
  return ranges;
}

HostList::Pattern HostList::take_pattern(std::string_view& text) {
  Pattern pattern(1);
  size_t length = 0;
  while (!text.empty() && text.front() != ',' && !is_space(text.front())) {
    if (text.front() == '[') {
      const size_t close = text.find(']');
      if (close == text.npos) throw Error("a bracket is not closed");
      if (pattern.size() > kMostBrackets) throw Error("a name has more than five brackets");
      pattern.back().ranges = parse_ranges(text.substr(1, close - 1));
      pattern.emplace_back();
      text.remove_prefix(close + 1);
    } else if (is_name_character(text.front())) {
      if (++length > kLongestText) throw Error("a name is longer than 255 characters");
      pattern.back().text += text.front();
      text.remove_prefix(1);
    } else {
      throw Error(quote(text.substr(0, 1)) + " cannot be part of a node name");
    }
  }
  return pattern;
}

// Stops just past the limit, so that nothing overflows.
uint64_t HostList::count(const Pattern& pattern) {
  uint64_t names = 1;
  for (const Piece& piece : pattern) {
    uint64_t choices = piece.ranges.empty() ? 1 : 0;
    for (const Range& range : piece.ranges) {
      choices = std::min(choices + (range.last - range.first) + 1, kMostNames + 1);
    }
    names = std::min(names * choices, kMostNames + 1);
  }
  return names;
}

bool HostList::contains(std::string_view name) const {
  return std::any_of(patterns_.begin(), patterns_.end(),
                     [&](const Pattern& pattern) { return matches(pattern, 0, name); });
}

bool HostList::matches(const Pattern& pattern, size_t index, std::string_view name) {
  const Piece& piece = pattern[index];
  if (!name.starts_with(piece.text)) return false;
  name.remove_prefix(piece.text.size());
  if (piece.ranges.empty()) return name.empty();

  for (size_t length = 1; length <= std::min(name.size(), kMostDigits); ++length) {
    const std::string_view digits = name.substr(0, length);
    const auto number = parse_unsigned(digits);
    if (!number) break;
    const bool listed = std::any_of(piece.ranges.begin(), piece.ranges.end(), [&](const Range& r) {
      return *number >= r.first && *number <= r.last && padded(*number, r.width) == digits;
    });
    if (listed && matches(pattern, index + 1, name.substr(length))) return true;
  }
  return false;
}

void HostList::for_each(const std::function<void(const std::string&)>& visit) const {
  for (const Pattern& pattern : patterns_) {
    std::string name;
    expand(pattern, 0, name, visit);
  }
}

void HostList::expand(const Pattern& pattern, size_t index, std::string& name,
                      const std::function<void(const std::string&)>& visit) {
  const Piece& piece = pattern[index];
  name += piece.text;
  if (piece.ranges.empty()) return visit(name);

  const size_t stem = name.size();
  for (const Range& range : piece.ranges) {
    for (uint64_t number = range.first; number <= range.last; ++number) {
      name.resize(stem);
      name += padded(number, range.width);
      expand(pattern, index + 1, name, visit);
    }
  }
}

}  // namespace fabric
