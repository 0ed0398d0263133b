#include "inventory/values.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstdio>

#include "os/text.h"

namespace fabric {
namespace {

constexpr uint32_t kMostCpus = 1 << 16;

std::optional<uint32_t> parse_u32(std::string_view text, int base = 10) {
  const auto value = parse_unsigned(text, base);
  if (!value || *value > UINT32_MAX) return std::nullopt;
  return static_cast<uint32_t>(*value);
}

bool all_zero(const uint8_t* first, size_t count) {
  return std::all_of(first, first + count, [](uint8_t byte) { return byte == 0; });
}

// Allocates nothing: a probe parses thousands of GIDs.
bool parse_groups_into(std::string_view text, size_t digits, uint8_t* bytes, size_t count) {
  const size_t groups = count * 2 / digits;
  if (text.size() + 1 != groups * (digits + 1)) return false;
  for (size_t at = 0; count > 0; --count, at += 2) {
    if (at % (digits + 1) == digits && text[at++] != ':') return false;
    const auto byte = parse_u32(text.substr(at, 2), 16);
    if (!byte) return false;
    *bytes++ = *byte;
  }
  return true;
}

}  // namespace

Guid Gid::guid() const {
  Guid result;
  std::copy(bytes.begin() + 8, bytes.end(), result.begin());
  return result;
}

bool Gid::unused() const {
  return all_zero(&bytes[2], 14) && (all_zero(&bytes[0], 2) || link_local());
}

bool Gid::link_local() const { return bytes[0] == 0xfe && (bytes[1] & 0xc0) == 0x80; }

bool Gid::ipv4() const { return all_zero(&bytes[0], 10) && bytes[10] == 0xff && bytes[11] == 0xff; }

bool Gid::routable() const {
  if (!ipv4()) return !link_local() && !all_zero(&bytes[0], 15) && bytes[0] != 0xff;
  const uint8_t network = bytes[12];
  return network != 0 && network != 127 && network < 224 && (network != 169 || bytes[13] != 254);
}

std::optional<uint32_t> parse_number(std::string_view text) {
  return text.starts_with("0x") ? parse_u32(text.substr(2), 16) : parse_u32(text);
}

std::optional<uint32_t> parse_enumerated(std::string_view text) {
  return parse_u32(text.substr(0, text.find(':')));
}

std::optional<uint32_t> parse_rate_mbps(std::string_view text) {
  const auto words = split(text, " ");
  if (words.size() < 2 || !equals_ignoring_case(words[1], "Gb/sec")) return std::nullopt;
  const size_t point = words[0].find('.');
  const auto whole = parse_u32(words[0].substr(0, point));
  const auto tenths = point == text.npos ? 0 : parse_u32(words[0].substr(point + 1, 1));
  if (!whole || !tenths || *whole > 1'000'000 || *whole + *tenths == 0) return std::nullopt;
  return *whole * 1000 + *tenths * 100;
}

std::optional<DeviceNumber> parse_device_number(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == text.npos) return std::nullopt;
  const auto first = parse_u32(text.substr(0, colon));
  const auto second = parse_u32(text.substr(colon + 1));
  if (!first || !second) return std::nullopt;
  return DeviceNumber{*first, *second};
}

std::optional<std::vector<uint8_t>> parse_hex_groups(std::string_view text, size_t digits) {
  std::vector<uint8_t> bytes((text.size() + 1) / (digits + 1) * digits / 2);
  if (!parse_groups_into(text, digits, bytes.data(), bytes.size())) return std::nullopt;
  return bytes;
}

std::optional<Guid> parse_guid(std::string_view text) {
  Guid guid{};
  if (!parse_groups_into(text, 4, guid.data(), guid.size())) return std::nullopt;
  return guid;
}

std::optional<Gid> parse_gid(std::string_view text) {
  Gid gid;
  if (!parse_groups_into(text, 4, gid.bytes.data(), gid.bytes.size())) return std::nullopt;
  return gid;
}

std::optional<std::vector<uint32_t>> parse_cpu_list(std::string_view text) {
  std::vector<uint32_t> cpus;
  for (const std::string_view range : split(text, ",")) {
    const size_t dash = range.find('-');
    const auto first = parse_u32(range.substr(0, dash));
    const auto last = dash == range.npos ? first : parse_u32(range.substr(dash + 1));
    if (!first || !last || *first > *last || *last >= kMostCpus) return std::nullopt;
    if (!cpus.empty() && *first <= cpus.back()) return std::nullopt;
    for (uint32_t cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::optional<uint32_t> parse_keyed_number(std::string_view text, std::string_view key) {
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with(key)) continue;
    const std::string_view rest = line.substr(key.size());
    const auto words = split(rest, ": \t\r");
    if (words.size() == 1 && words[0].data() != rest.data()) return parse_u32(words[0]);
  }
  return std::nullopt;
}

std::optional<uint32_t> parse_character_major(std::string_view text, std::string_view driver) {
  for (const std::string_view line : split(text.substr(0, text.find("Block devices:")), "\n")) {
    const std::string_view entry = trim(line);
    const size_t gap = entry.find(' ');
    if (gap != entry.npos && trim(entry.substr(gap)) == driver) {
      return parse_u32(entry.substr(0, gap));
    }
  }
  return std::nullopt;
}

std::optional<uint32_t> parse_numbered_name(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) ? parse_u32(name.substr(prefix.size())) : std::nullopt;
}

bool is_pci_address(std::string_view text) {
  if (text.size() < 12) return false;
  const std::string_view tail = text.substr(text.size() - 8);  // ":1a:00.0"
  return tail[0] == ':' && tail[3] == ':' && tail[6] == '.' &&
         parse_u32(text.substr(0, text.size() - 8), 16) && parse_u32(tail.substr(1, 2), 16) &&
         parse_u32(tail.substr(4, 2), 16) && parse_u32(tail.substr(7), 8);
}

bool is_plain_name(std::string_view name) {
  const auto plain = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.';
  };
  return !name.empty() && name[0] != '.' && std::all_of(name.begin(), name.end(), plain);
}

std::string to_hex(uint32_t value, int digits) {
  char text[16];
  snprintf(text, sizeof text, "%0*x", digits, value);
  return text;
}

std::string format_hex_groups(const uint8_t* bytes, size_t count, size_t digits) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (size_t at = 0; at < count; ++at) {
    if (at > 0 && at * 2 % digits == 0) text += ':';
    text += kDigits[bytes[at] >> 4];
    text += kDigits[bytes[at] & 15];
  }
  return text;
}

std::string to_string(const DeviceNumber& number) {
  return std::to_string(number.major) + ":" + std::to_string(number.minor);
}

std::string to_ip_address(const Gid& gid) {
  char text[INET6_ADDRSTRLEN] = "";
  inet_ntop(gid.ipv4() ? AF_INET : AF_INET6, &gid.bytes[gid.ipv4() ? 12 : 0], text, sizeof text);
  return text;
}

std::string describe_rate(uint32_t mbps) {
  const uint32_t tenths = mbps % 1000 / 100;
  return std::to_string(mbps / 1000) + (tenths != 0 ? "." + std::to_string(tenths) : "") + " Gb/s";
}

}  // namespace fabric
