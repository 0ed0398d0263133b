#include "inventory/gids.h"

#include <algorithm>

#include "inventory/attribute.h"

namespace fabric {
namespace {

constexpr uint32_t kHardwareSlots = 256;
constexpr uint32_t kBriefSlots = 8;
constexpr uint32_t kLongestGap = 4;
constexpr uint32_t kMostSlots = 1 << 16;

std::optional<uint32_t> parse_roce_version(std::string_view type) {
  if (type == "RoCE v2") return 2;
  if (type == "IB/RoCE v1" || type == "RoCE v1") return 1;
  return std::nullopt;
}

// Between InfiniBand subnets, bytes 4 and 5 of the prefix carry the LID that routers use.
bool has_floating_lid(const Gid& gid) { return gid.bytes[4] != 0 || gid.bytes[5] != 0; }

}  // namespace

std::vector<GidEntry> read_gid_table(const SysDir& port, bool roce, GidScan scan) {
  std::vector<GidEntry> table;
  const SysDir gids = port.dir("gids");
  if (!gids) return table;
  const SysDir types = roce ? port.dir("gid_attrs/types") : SysDir();
  const SysDir netdevs = roce ? port.dir("gid_attrs/ndevs") : SysDir();

  uint32_t end = scan == GidScan::thorough ? kHardwareSlots : kBriefSlots;
  for (uint32_t index = 0; index < std::min(end, kMostSlots); ++index) {
    const std::string slot = std::to_string(index);
    const auto gid = read_as(parse_gid, gids, slot);
    if (!gid || gid->unused()) continue;
    table.push_back({.index = index,
                     .gid = *gid,
                     .roce_version = read_as(parse_roce_version, types, slot),
                     .netdev = read_text(netdevs, slot)});
    end = std::max(end, index + 1 + kLongestGap);
  }
  return table;
}

std::optional<uint32_t> choose_gid(const std::vector<GidEntry>& table, bool roce) {
  if (table.empty()) return std::nullopt;
  std::optional<uint32_t> fallback;
  for (const GidEntry& entry : table) {
    if (!roce && entry.index == 1 && has_floating_lid(entry.gid)) return 1;
    if (!roce || !entry.gid.ipv4()) continue;
    if (entry.roce_version == 2) return entry.index;
    if (!fallback) fallback = entry.index;
  }
  return fallback.value_or(0);
}

}  // namespace fabric
