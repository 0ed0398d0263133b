#include "view/device_table.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kFormat = {"SFDT", 1, "the device table from slurmd"};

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

std::vector<const Offer*> DeviceTable::offers_for(const std::vector<uint32_t>& units) const {
  std::vector<const Offer*> chosen;
  for (const uint32_t unit : units) {
    if (unit >= offer_of_unit.size()) {
      throw Error("Slurm gave the step " + gres + " number " + std::to_string(unit) +
                  ", which gres.conf does not list on this node; restart slurmd");
    }
    const Offer* offer = &offers[offer_of_unit[unit]];
    if (std::find(chosen.begin(), chosen.end(), offer) == chosen.end()) chosen.push_back(offer);
  }
  return chosen;
}

std::string DeviceTable::encode() const {
  WireWriter out(kFormat);
  out.text(gres);
  out.text(folder);
  out.text(alias);
  write_entries(out, for_every_step);
  out.u32(offers.size());
  for (const Offer& offer : offers) {
    out.text(offer.name);
    write_entries(out, offer.entries);
    out.numbers(offer.ports);
    out.text(offer.witness_path);
    out.text(offer.witness_text);
  }
  out.numbers(offer_of_unit);
  return std::move(out).finish();
}

DeviceTable DeviceTable::decode(std::string_view bytes) {
  WireReader in(kFormat, bytes);
  DeviceTable table;
  table.gres = in.text();
  if (!has_only(table.gres, "")) in.reject();
  table.folder = in.text();
  table.alias = in.text();
  table.for_every_step = read_entries(in);
  table.offers.resize(in.count());
  for (Offer& offer : table.offers) {
    offer.name = in.text();
    offer.entries = read_entries(in);
    in.numbers(offer.ports);
    offer.witness_path = in.text();
    offer.witness_text = in.text();
  }
  in.numbers(table.offer_of_unit);
  for (const uint32_t offer : table.offer_of_unit) {
    if (offer >= table.offers.size()) in.reject();
  }
  in.finish();
  return table;
}

void plan_devices(Plan& plan, const DeviceTable& table, const std::vector<const Offer*>& offers) {
  plan.folders.push_back(table.folder);
  for (const PlanEntry& entry : table.for_every_step) plan.add(entry);
  for (const Offer* offer : offers) {
    for (const PlanEntry& entry : offer->entries) plan.add(entry);
  }
  // Last, so that it never takes a name from the node that really has it.
  if (!table.alias.empty() && !offers.empty() && !offers.front()->entries.empty()) {
    PlanEntry alias = offers.front()->entries.front();
    alias.path = table.folder + "/" + table.alias;
    plan.add(alias);
  }
}

}  // namespace fabric
