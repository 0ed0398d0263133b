// What each unit of one GRES puts in a step's view. slurmd works it out once and sends it to every
// slurmstepd, so that no step has to probe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "view/plan.h"

namespace fabric {

struct Device {
  std::string name;
  std::vector<PlanEntry> entries;  // its own node first; none if the hardware lacks the unit
  std::vector<uint32_t> ports;
  // A sysfs file that reads as this for as long as the node means this unit.
  std::string identity_path;
  std::string identity_text;
  // These two are empty in a table of version 1.
  std::string pci_address;  // and for a device on no bus
  std::string type;
};

struct DeviceTable {
  std::string gres;
  std::string folder;
  std::string alias;
  std::vector<PlanEntry> for_every_step;
  std::vector<Device> devices;
  std::vector<uint32_t> device_of_unit;  // by Slurm's index; shares of a device have one device

  // Each once, in Slurm's order.
  std::vector<const Device*> devices_for(const std::vector<uint32_t>& units) const;

  std::string encode() const;
  static DeviceTable decode(std::string_view bytes);
};

// Adds the entries. The caller adds the folder.
void plan_devices(Plan& plan, const DeviceTable& table, const std::vector<const Device*>& devices);

}  // namespace fabric
