// Slurm's host list notation: "gb[01-18],rack[1-2]n[1,3],login".
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

// Kept as ranges, so a list costs little until its names are asked for.
class HostList {
 public:
  static constexpr uint64_t kMostNames = 1'000'000;

  HostList() = default;
  // Throws Error if the text is malformed or has more than kMostNames names.
  explicit HostList(std::string_view text);

  uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool contains(std::string_view name) const;
  // Visits the names in the order written.
  void for_each(const std::function<void(const std::string&)>& visit) const;

 private:
  struct Range {
    uint64_t first;
    uint64_t last;
    size_t width;  // numbers are padded with zeros to this
  };
  // Literal text, then a bracket's ranges if there is one.
  struct Piece {
    std::string text;
    std::vector<Range> ranges;
  };
  using Pattern = std::vector<Piece>;

  static std::vector<Range> parse_ranges(std::string_view text);
  static Pattern take_pattern(std::string_view& text);
  static uint64_t count(const Pattern& pattern);
  static bool matches(const Pattern& pattern, size_t index, std::string_view name);
  static void expand(const Pattern& pattern, size_t index, std::string& name,
                     const std::function<void(const std::string&)>& visit);

  std::vector<Pattern> patterns_;
  uint64_t size_ = 0;
};

}  // namespace fabric
