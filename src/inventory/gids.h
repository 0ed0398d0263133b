// A port's GID table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inventory/values.h"
#include "os/sys_dir.h"

namespace fabric {

struct GidEntry {
  uint32_t index = 0;
  Gid gid;
  std::optional<uint32_t> roce_version;
  std::string netdev;

  bool routable() const { return gid.routable(); }
  bool routable_v2() const { return roce_version == 2 && routable(); }
};

// Tables are long and nearly empty, and sysfs charges for every slot. The kernel fills them from
// the start, so a scan ends at a run of unused slots: past the 256 that hardware has, or if it is
// `brief`, past the first 8.
enum class GidScan { thorough, brief };

// The slots in use.
std::vector<GidEntry> read_gid_table(const SysDir& port, bool roce, GidScan scan);

// The index that NCCL takes with its default settings. Nothing for an empty table.
std::optional<uint32_t> choose_gid(const std::vector<GidEntry>& table, bool roce);

}  // namespace fabric
