// What each unit of one GRES puts in a step's view. slurmd works it out once and sends it to every
// slurmstepd, so that no step has to probe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "view/plan.h"

namespace fabric {

struct Offer {
  std::string name;
  std::vector<PlanEntry> entries;  // its own node first; none if the hardware lacks the unit
  std::vector<uint32_t> ports;
  // A sysfs file that reads as this for as long as the node means this unit.
  std::string witness_path;
  std::string witness_text;
};

struct DeviceTable {
  std::string gres;
  std::string folder;
  std::string alias;
  std::vector<PlanEntry> for_every_step;
  std::vector<Offer> offers;
  std::vector<uint32_t> offer_of_unit;  // by Slurm's index; shares of a device have one offer

  // Each once, in Slurm's order.
  std::vector<const Offer*> offers_for(const std::vector<uint32_t>& units) const;

  std::string encode() const;
  static DeviceTable decode(std::string_view bytes);
};

void plan_devices(Plan& plan, const DeviceTable& table, const std::vector<const Offer*>& offers);

}  // namespace fabric
