#include "view/device_table.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kTableFormat = {
    .tag = "SFDT", .newest_version = 2, .description = "the device table from slurmd"};

void write_entries(WireWriter& out, const std::vector<PlanEntry>& entries) {
  out.u32(entries.size());
  for (const PlanEntry& entry : entries) {
    out.text(entry.path);
    out.u8(static_cast<uint8_t>(entry.kind));
    out.u64(entry.number);
    out.u32(entry.mode);
    out.u32(entry.owner);
    out.u32(entry.group);
    out.text(entry.target);
  }
}

std::vector<PlanEntry> read_entries(WireReader& in) {
  std::vector<PlanEntry> entries(in.count());
  for (PlanEntry& entry : entries) {
    entry.path = in.text();
    entry.kind = static_cast<PlanEntry::Kind>(in.u8());
    if (entry.kind > PlanEntry::Kind::link) in.reject();
    entry.number = in.u64();
    entry.mode = in.u32();
    entry.owner = in.u32();
    entry.group = in.u32();
    entry.target = in.text();
  }
  return entries;
}

}  // namespace

std::vector<const Device*> DeviceTable::devices_for(const std::vector<uint32_t>& units) const {
  std::vector<const Device*> chosen;
  for (const uint32_t unit : units) {
    if (unit >= device_of_unit.size()) {
      throw Error("Slurm gave the step " + gres + " number " + std::to_string(unit) +
                  ", which gres.conf does not list on this node; restart slurmd");
    }
    const Device* device = &devices[device_of_unit[unit]];
    if (std::find(chosen.begin(), chosen.end(), device) == chosen.end()) chosen.push_back(device);
  }
  return chosen;
}

std::string DeviceTable::encode() const {
  const bool needs_version_2 = std::ranges::any_of(devices, [](const Device& device) {
    return !device.pci_address.empty() || !device.type.empty();
  });
  WireWriter out(kTableFormat, needs_version_2 ? 2 : 1);
  out.text(gres);
  out.text(folder);
  out.text(alias);
  write_entries(out, for_every_step);
  out.u32(devices.size());
  for (const Device& device : devices) {
    out.text(device.name);
    write_entries(out, device.entries);
    out.numbers(device.ports);
    out.text(device.identity_path);
    out.text(device.identity_text);
    if (!needs_version_2) continue;
    out.text(device.pci_address);
    out.text(device.type);
  }
  out.numbers(device_of_unit);
  return std::move(out).finish();
}

DeviceTable DeviceTable::decode(std::string_view bytes) {
  WireReader in(kTableFormat, bytes);
  DeviceTable table;
  table.gres = in.text();
  if (!has_only(table.gres, "")) in.reject();
  table.folder = in.text();
  table.alias = in.text();
  table.for_every_step = read_entries(in);
  table.devices.resize(in.count());
  for (Device& device : table.devices) {
    device.name = in.text();
    device.entries = read_entries(in);
    in.numbers(device.ports);
    device.identity_path = in.text();
    device.identity_text = in.text();
    if (in.version() < 2) continue;
    device.pci_address = in.text();
    device.type = in.text();
  }
  in.numbers(table.device_of_unit);
  for (const uint32_t device : table.device_of_unit) {
    if (device >= table.devices.size()) in.reject();
  }
  in.finish();
  return table;
}

void plan_devices(Plan& plan, const DeviceTable& table, const std::vector<const Device*>& devices) {
  for (const PlanEntry& entry : table.for_every_step) plan.add(entry);
  for (const Device* device : devices) {
    for (const PlanEntry& entry : device->entries) plan.add(entry);
  }
  // Last, so that it never takes a name from the node that really has it.
  if (!table.alias.empty() && !devices.empty() && !devices.front()->entries.empty()) {
    PlanEntry alias = devices.front()->entries.front();
    alias.path = table.folder + "/" + table.alias;
    plan.add(alias);
  }
}

}  // namespace fabric
