#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "os/sys_dir.h"

namespace fabric {

constexpr uint32_t kVendorAmazon = 0x1d0f;
constexpr uint32_t kVendorAmd = 0x1002;
constexpr uint32_t kVendorIntel = 0x8086;
constexpr uint32_t kVendorMellanox = 0x15b3;
constexpr uint32_t kVendorNvidia = 0x10de;

// Where a device sits. Unknown strings are empty, as all are for a device that is on no bus.
struct PciFunction {
  std::string address;
  std::optional<uint32_t> vendor;
  std::optional<uint32_t> device;
  std::string driver;
  std::optional<uint32_t> numa_node;
  std::string local_cpus;  // the kernel's list: "0-15,32-47"
  std::string path;        // in sysfs, where it names the root bus and each bridge above

  // The address without the function's number.
  std::string slot() const { return address.substr(0, address.rfind('.')); }
};

// Addresses have a fixed width but for the domain, and are hexadecimal: natural order is wrong.
inline bool in_bus_order(const PciFunction& a, const PciFunction& b) {
  return a.address.size() != b.address.size() ? a.address.size() < b.address.size()
                                              : a.address < b.address;
}

// The PCI function that a sysfs device is or hangs off; failing that, the device itself.
SysDir find_pci_folder(SysDir device);
// Its address, for an entry of a class or bus folder. Empty if it is on no bus.
std::string pci_address_of(const SysDir& entry);
PciFunction read_pci_function(const SysDir& folder);

// "mellanox", or "pci1234" for a vendor without a name here.
std::string vendor_name(uint32_t vendor);

}  // namespace fabric
