// The input is the text of a file in sysfs or procfs. Every parser gets it.
#include <algorithm>
#include <functional>

#include "fuzz.h"
#include "inventory/values.h"
#include "os/text.h"

namespace fabric::fuzz {
namespace {

void check_numbers(std::string_view text) {
  const auto number = parse_number(text);
  if (number) require(parse_number("0x" + to_hex(*number, 4)) == number, "a number reads back");
  if (const auto rate = parse_rate_mbps(text)) {
    require(*rate > 0 && parse_rate_mbps(describe_rate(*rate) + "ec") == rate, "a rate reads back");
  }
  if (const auto device = parse_device_number(text)) {
    require(parse_device_number(to_string(*device)) == device, "a device number reads back");
  }
  if (const auto cpus = parse_cpu_list(text)) {
    require(std::adjacent_find(cpus->begin(), cpus->end(), std::greater_equal()) == cpus->end(),
            "processors are in rising order");
  }
}

void check_labelled_numbers(std::string_view text) {
  const auto found_by = [&](std::optional<uint32_t> number, std::string_view label) {
    require(!number ||
                (text.find(label) != text.npos && text.find(std::to_string(*number)) != text.npos),
            "a number and its label are in the text");
  };
  found_by(parse_enumerated(text), "");
  found_by(parse_keyed_number(text, "ImexChannelCount"), "ImexChannelCount");
  found_by(parse_character_major(text, "nvidia-caps-imex-channels"), "nvidia-caps-imex-channels");
  found_by(parse_numbered_name(text, "umad"), "umad");
}

void check_hex_groups(std::string_view text) {
  const auto reads_back = [&](const auto& bytes, size_t digits) {
    require(format_hex_groups(bytes.data(), bytes.size(), digits) == to_lower(text),
            "hexadecimal groups read back");
  };
  for (const size_t digits : {2, 4}) {
    if (const auto bytes = parse_hex_groups(text, digits)) reads_back(*bytes, digits);
  }
  if (const auto guid = parse_guid(text)) reads_back(*guid, 4);
  if (const auto gid = parse_gid(text)) {
    reads_back(gid->bytes, 4);
    require(!to_ip_address(*gid).empty(), "a GID is an IP address");
    require(!gid->unused() || gid->guid() == Guid{}, "an unused GID has no GUID");
  }
}

}  // namespace

void sysfs_values(std::string_view input) {
  check_numbers(input);
  check_labelled_numbers(input);
  check_hex_groups(input);
  if (is_pci_address(input) || is_plain_name(input)) {
    require(has_only(input, "-_.:") && input[0] != '.', "an accepted name is safe in a path");
  }
}

}  // namespace fabric::fuzz
