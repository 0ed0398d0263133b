// Parsers for the values in sysfs and procfs. They are pure, and give nothing for text that they
// do not understand.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

// The most that is read of a file that lists many values.
constexpr size_t kLargestTable = 64 << 10;

struct DeviceNumber {
  uint32_t major = 0;
  uint32_t minor = 0;
  bool operator==(const DeviceNumber&) const = default;
};

using Guid = std::array<uint8_t, 8>;

struct Gid {
  std::array<uint8_t, 16> bytes{};

  Guid guid() const;
  // An unused slot reads as zeros, or on InfiniBand as fe80:: with a zero GUID.
  bool unused() const;
  bool link_local() const;
  bool ipv4() const;
  // Whether a router would forward traffic to it.
  bool routable() const;
};

// Decimal, or hexadecimal after "0x".
std::optional<uint32_t> parse_number(std::string_view text);
// 4 from "4: ACTIVE".
std::optional<uint32_t> parse_enumerated(std::string_view text);
// 2500 from "2.5 Gb/sec (1X SDR)".
std::optional<uint32_t> parse_rate_mbps(std::string_view text);
// "231:192".
std::optional<DeviceNumber> parse_device_number(std::string_view text);
// Groups of `digits` hexadecimal digits between colons.
std::optional<std::vector<uint8_t>> parse_hex_groups(std::string_view text, size_t digits);
// "0002:c903:00f9:bfa0".
std::optional<Guid> parse_guid(std::string_view text);
std::optional<Gid> parse_gid(std::string_view text);
// "0-3,8". The result is sorted.
std::optional<std::vector<uint32_t>> parse_cpu_list(std::string_view text);
// The number on the line "KEY: 12" or "KEY 12".
std::optional<uint32_t> parse_keyed_number(std::string_view text, std::string_view key);
// The major of the character driver with exactly this name, from the text of /proc/devices.
std::optional<uint32_t> parse_character_major(std::string_view text, std::string_view driver);
// 12 from "umad12", if the prefix is "umad".
std::optional<uint32_t> parse_numbered_name(std::string_view name, std::string_view prefix);
// "0000:1a:00.0"; the domain can be longer.
bool is_pci_address(std::string_view text);
// Whether a name from sysfs is safe in a path, a feature, gres.conf and the environment.
bool is_plain_name(std::string_view name);

std::string to_hex(uint32_t value, int digits);
std::string format_hex_groups(const uint8_t* bytes, size_t count, size_t digits);
std::string to_string(const DeviceNumber& number);
// As an IP address: "10.0.0.1" or "fe80::1".
std::string to_ip_address(const Gid& gid);
// "400 Gb/s" or "2.5 Gb/s".
std::string describe_rate(uint32_t mbps);

}  // namespace fabric
