// Slurm's host list notation: "gb[01-18],rack[1-2]n[1,3],login".
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

// Names that differ only in their last number, which has the same length in all of them.
struct HostRun {
  std::string_view stem;
  uint64_t first = 0;
  uint64_t last = 0;
  size_t digits = 0;  // 0 for one name with no number
  std::string_view tail;

  std::string to_string() const;
};

// Kept as ranges, so a list costs little until its names are asked for.
class HostList {
 public:
  static constexpr uint64_t kMostNames = 1'000'000;

  HostList() = default;
  // Throws Error if the text is malformed or has more than kMostNames names.
  explicit HostList(std::string_view text);

  const std::string& text() const { return text_; }
  uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool contains(std::string_view name) const;
  std::vector<std::string> names() const;
  // These two visit the names in the order written.
  void for_each(const std::function<void(const std::string&)>& visit) const;
  void for_each_run(const std::function<void(const HostRun&)>& visit) const;
  static void for_each_run_in(std::string_view text,
                              const std::function<void(const HostRun&)>& visit);

 private:
  struct Range {
    uint64_t first;
    uint64_t last;
    size_t width;  // numbers are padded with zeros to this
  };
  // Literal text, then a bracket's ranges. A piece with no ranges ends a pattern.
  struct Piece {
    size_t text_begin;
    size_t text_size;
    size_t ranges_begin;
    size_t ranges_end;

    bool ends_pattern() const { return ranges_begin == ranges_end; }
  };

  uint64_t add_pattern(size_t& at);
  uint64_t add_ranges(std::string_view text);
  std::string_view text_of(size_t piece) const;
  size_t next_pattern(size_t piece) const;
  bool is_plain_range(size_t piece) const;
  bool matches(size_t piece, std::string_view name) const;
  void expand(size_t piece, std::string& name,
              const std::function<void(const std::string&)>& visit) const;

  std::string text_;
  std::vector<Piece> pieces_;
  std::vector<Range> ranges_;
  uint64_t size_ = 0;
};

// "gb[01-03,07],login", in natural order.
std::string to_host_list(std::vector<std::string> names);

}  // namespace fabric
