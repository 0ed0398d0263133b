// Small text helpers. None depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Whether there is text, and it is all letters, digits and the given punctuation.
bool has_only(std::string_view text, std::string_view punctuation);

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

// The parts between any of the separators; empty parts are dropped.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// The whole text must be digits of that base: no sign, space, prefix or suffix.
std::optional<uint64_t> parse_unsigned(std::string_view text, int base = 10);

// Orders runs of digits by value: mlx5_2 comes before mlx5_10.
bool natural_less(std::string_view a, std::string_view b);

// Writes every byte that is not printable ASCII as \xNN.
std::string printable(std::string_view text);
// Printable, in double quotes, and cut short if long: for outside text within a message.
std::string quote(std::string_view text);

// "16 MiB", "4 KiB" or "100 bytes".
std::string describe_size(uint64_t bytes);

}  // namespace fabric
