#include "syntax/host_list.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr size_t kMostDigits = 18;
constexpr size_t kMostBrackets = 5;
constexpr size_t kLongestText = 255;
// Counts stop here, so that none overflows.
constexpr uint64_t kTooMany = HostList::kMostNames + 1;

bool ends_name(char c) { return c == ',' || is_space(c); }

std::string padded(uint64_t number, size_t width) {
  std::string digits = std::to_string(number);
  if (digits.size() < width) digits.insert(0, width - digits.size(), '0');
  return digits;
}

HostRun run_of_one(std::string_view name) {
  size_t end = name.size();
  while (end > 0 && !is_digit(name[end - 1])) --end;
  size_t begin = end;
  while (begin > 0 && is_digit(name[begin - 1])) --begin;
  if (begin == end || end - begin > kMostDigits) return {.stem = name};
  const uint64_t number = parse_unsigned(name.substr(begin, end - begin)).value_or(0);
  return {name.substr(0, begin), number, number, end - begin, name.substr(end)};
}

}  // namespace

std::string HostRun::to_string() const {
  if (digits == 0) return std::string(stem);
  const std::string low = padded(first, digits);
  const std::string numbers = first == last ? low : "[" + low + "-" + padded(last, digits) + "]";
  return std::string(stem) + numbers + std::string(tail);
}

HostList::HostList(std::string_view text) : text_(text) {
  for (size_t at = 0; at < text_.size();) {
    if (ends_name(text_[at])) {
      ++at;
    } else if ((size_ += add_pattern(at)) > kMostNames) {
      throw Error("the host list has more than a million names");
    }
  }
}

// Returns how many names the pattern has.
uint64_t HostList::add_pattern(size_t& at) {
  uint64_t names = 1;
  size_t length = 0;
  for (size_t brackets = 0; brackets <= kMostBrackets; ++brackets) {
    const size_t begin = at;
    for (; at < text_.size() && !ends_name(text_[at]) && text_[at] != '['; ++at) {
      if (text_[at] == ']') throw Error("a bracket is not opened");
    }
    if ((length += at - begin) > kLongestText) throw Error("a name is longer than 255 characters");
    pieces_.push_back({begin, at - begin, ranges_.size(), ranges_.size()});
    if (at == text_.size() || text_[at] != '[') return names;

    const size_t close = text_.find(']', at);
    if (close == text_.npos) throw Error("a bracket is not closed");
    const uint64_t choices = add_ranges(std::string_view(text_).substr(at + 1, close - at - 1));
    names = std::min(names * choices, kTooMany);
    pieces_.back().ranges_end = ranges_.size();
    at = close + 1;
  }
  throw Error("a name has more than five brackets");
}

// Returns how many numbers the ranges have.
uint64_t HostList::add_ranges(std::string_view text) {
  for (uint64_t numbers = 0;;) {
    const std::string_view part = text.substr(0, text.find(','));
    const size_t dash = part.find('-');
    const std::string_view low = trim(part.substr(0, dash));
    const std::string_view high = dash == part.npos ? low : trim(part.substr(dash + 1));
    const auto first = parse_unsigned(low);
    const auto last = parse_unsigned(high);
    if (!first || !last || *first > *last || std::max(low.size(), high.size()) > kMostDigits) {
      throw Error(quote(part) + " is not a number or a rising range");
    }
    ranges_.push_back({*first, *last, low.size()});
    numbers = std::min(numbers + (*last - *first) + 1, kTooMany);
    if (part.size() == text.size()) return numbers;
    text.remove_prefix(part.size() + 1);
  }
}

std::string_view HostList::text_of(size_t piece) const {
  return std::string_view(text_).substr(pieces_[piece].text_begin, pieces_[piece].text_size);
}

size_t HostList::next_pattern(size_t piece) const {
  while (!pieces_[piece].ends_pattern()) ++piece;
  return piece + 1;
}

bool HostList::contains(std::string_view name) const {
  for (size_t piece = 0; piece < pieces_.size(); piece = next_pattern(piece)) {
    if (matches(piece, name)) return true;
  }
  return false;
}

bool HostList::matches(size_t piece, std::string_view name) const {
  if (!name.starts_with(text_of(piece))) return false;
  name.remove_prefix(text_of(piece).size());
  if (pieces_[piece].ends_pattern()) return name.empty();

  const Range* begin = ranges_.data() + pieces_[piece].ranges_begin;
  const Range* end = ranges_.data() + pieces_[piece].ranges_end;
  for (size_t length = 1; length <= std::min(name.size(), kMostDigits); ++length) {
    const std::string_view digits = name.substr(0, length);
    const auto number = parse_unsigned(digits);
    if (!number) break;
    const bool listed = std::any_of(begin, end, [&](const Range& r) {
      return *number >= r.first && *number <= r.last && padded(*number, r.width) == digits;
    });
    if (listed && matches(piece + 1, name.substr(length))) return true;
  }
  return false;
}

void HostList::for_each(const std::function<void(const std::string&)>& visit) const {
  for (size_t piece = 0; piece < pieces_.size(); piece = next_pattern(piece)) {
    std::string name;
    expand(piece, name, visit);
  }
}

void HostList::expand(size_t piece, std::string& name,
                      const std::function<void(const std::string&)>& visit) const {
  name += text_of(piece);
  if (pieces_[piece].ends_pattern()) return visit(name);

  const size_t stem = name.size();
  for (size_t range = pieces_[piece].ranges_begin; range < pieces_[piece].ranges_end; ++range) {
    for (uint64_t number = ranges_[range].first; number <= ranges_[range].last; ++number) {
      name.resize(stem);
      name += padded(number, ranges_[range].width);
      expand(piece + 1, name, visit);
    }
  }
}

// Whether the pattern has one bracket, which holds the whole of each name's last number.
bool HostList::is_plain_range(size_t piece) const {
  if (next_pattern(piece) != piece + 2) return false;
  const std::string_view stem = text_of(piece);
  const std::string_view tail = text_of(piece + 1);
  return (stem.empty() || !is_digit(stem.back())) &&
         std::none_of(tail.begin(), tail.end(), is_digit);
}

void HostList::for_each_run(const std::function<void(const HostRun&)>& visit) const {
  for (size_t piece = 0; piece < pieces_.size(); piece = next_pattern(piece)) {
    if (!is_plain_range(piece)) {
      std::string name;
      expand(piece, name, [&](const std::string& one) { visit(run_of_one(one)); });
      continue;
    }
    for (size_t range = pieces_[piece].ranges_begin; range < pieces_[piece].ranges_end; ++range) {
      auto [first, last, width] = ranges_[range];
      uint64_t too_long = 10;
      for (size_t digits = 1; first <= last; ++digits, too_long *= 10) {
        if (digits < width || first >= too_long) continue;
        visit({text_of(piece), first, std::min(last, too_long - 1), digits, text_of(piece + 1)});
        first = too_long;
      }
    }
  }
}

void HostList::for_each_run_in(std::string_view text,
                               const std::function<void(const HostRun&)>& visit) {
  // Most jobs have one node, whose name needs no parsing.
  if (text.size() <= kLongestText && has_only(text, "-_.")) return visit(run_of_one(text));
  HostList(text).for_each_run(visit);
}

std::vector<std::string> HostList::names() const {
  std::vector<std::string> all;
  for_each([&](const std::string& name) { all.push_back(name); });
  return all;
}

std::string to_host_list(std::vector<std::string> names) {
  std::ranges::sort(names, natural_less);
  std::vector<HostRun> runs;
  for (const std::string_view name : names) {
    const size_t stem = name.find_last_not_of("0123456789") + 1;
    const size_t digits = name.size() - stem;
    const auto number = digits < 10 ? parse_unsigned(name.substr(stem)) : std::nullopt;
    HostRun* last = runs.empty() ? nullptr : &runs.back();
    if (!number) {
      runs.push_back({.stem = name});
    } else if (last != nullptr && last->digits == digits && last->stem == name.substr(0, stem) &&
               last->last + 1 == *number) {
      last->last = *number;
    } else {
      runs.push_back(
          {.stem = name.substr(0, stem), .first = *number, .last = *number, .digits = digits});
    }
  }

  std::vector<std::string> patterns;
  for (size_t first = 0, end = 0; first < runs.size(); first = end) {
    const HostRun& run = runs[first];
    const auto padded = [](uint64_t number, size_t digits) {
      const std::string text = std::to_string(number);
      return std::string(digits - text.size(), '0') + text;
    };
    std::vector<std::string> ranges;
    for (; end < runs.size() && runs[end].digits != 0 && runs[end].stem == run.stem; ++end) {
      const auto& [stem, from, to, digits, tail] = runs[end];
      // 9 and 10 differ in length, and are one range all the same.
      if (end > first && runs[end - 1].last + 1 == from && runs[end - 1].digits + 1 == digits &&
          std::to_string(from).size() == digits) {
        ranges.back() = ranges.back().substr(0, ranges.back().find('-')) + "-" + std::to_string(to);
        continue;
      }
      ranges.push_back(padded(from, digits) + (to > from ? "-" + padded(to, digits) : ""));
    }
    end = std::max(end, first + 1);
    const bool bare = end == first + 1 && run.first == run.last;
    patterns.push_back(std::string(run.stem) + (bare ? "" : "[") + join(ranges, ",") +
                       (bare ? "" : "]"));
  }
  return join(patterns, ",");
}

}  // namespace fabric
