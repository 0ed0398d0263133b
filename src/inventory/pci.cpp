#include "inventory/pci.h"

#include <algorithm>

#include "inventory/attribute.h"
#include "os/text.h"

namespace fabric {
namespace {

struct Vendor {
  uint32_t id;
  const char* name;
};

// These names are in features and GRES types, so they never change.
constexpr Vendor kVendors[] = {
    {kVendorAmazon, "amazon"}, {kVendorAmd, "amd"},
    {kVendorIntel, "intel"},   {kVendorMellanox, "mellanox"},
    {kVendorNvidia, "nvidia"}, {0x1077, "qlogic"},
    {0x1137, "cisco"},         {0x1414, "microsoft"},
    {0x1425, "chelsio"},       {0x14e4, "broadcom"},
    {0x15ad, "vmware"},        {0x19a2, "emulex"},
    {0x19e5, "huawei"},        {0x1af4, "virtio"},
    {0x1dd8, "pensando"},      {0x1ded, "alibaba"},
    {0x434e, "cornelis"},
};

}  // namespace

SysDir find_pci_folder(SysDir device) {
  const auto names = split(device.path(), "/");
  std::string upward;
  for (auto name = names.rbegin(); name != names.rend(); ++name, upward += "../") {
    if (is_pci_address(*name)) return upward.empty() ? std::move(device) : device.dir(upward);
  }
  return device;
}

std::string pci_address_of(const SysDir& entry) {
  const auto address_in = [](const std::string& path) {
    const auto names = split(path, "/");
    const auto last = std::find_if(names.rbegin(), names.rend(), is_pci_address);
    return last != names.rend() ? std::string(*last) : "";
  };
  const std::string address = address_in(entry.path());
  return address.empty() ? address_in(entry.dir("device").path()) : address;
}

PciFunction read_pci_function(const SysDir& folder) {
  return {
      .address = is_pci_address(folder.name()) ? folder.name() : "",
      .vendor = read_number(folder, "vendor"),
      .device = read_number(folder, "device"),
      .driver = folder.link_name("driver").value_or(""),
      .numa_node = read_number(folder, "numa_node"),
      .local_cpus = read_text(folder, "local_cpulist"),
      .path = folder.path(),
  };
}

std::string vendor_name(uint32_t vendor) {
  for (const Vendor& known : kVendors) {
    if (known.id == vendor) return known.name;
  }
  return "pci" + to_hex(vendor, 4);
}

}  // namespace fabric
