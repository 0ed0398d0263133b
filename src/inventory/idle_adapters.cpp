#include "inventory/idle_adapters.h"

#include <set>

#include "inventory/attribute.h"

namespace fabric {
namespace {

// PCI classes, without the programming interface.
constexpr uint32_t kNetworkBaseClass = 0x02;
constexpr uint32_t kInfinibandClass = 0x0207;
constexpr uint32_t kFabricClass = 0x0208;
constexpr uint32_t kOldInfinibandClass = 0x0c06;

bool can_do_rdma(const PciFunction& pci, uint32_t pci_class) {
  const uint32_t id = pci.device.value_or(0);
  if (pci_class == kInfinibandClass || pci_class == kOldInfinibandClass) return true;
  if (pci.vendor == kVendorAmazon) return id >= 0xefa0 && id <= 0xefaf;
  if (pci.vendor == kVendorIntel) {
    const bool e810 = (id >= 0x1591 && id <= 0x1593) || (id >= 0x1599 && id <= 0x159b);
    return e810 || pci_class == kFabricClass;
  }
  return pci.vendor == kVendorMellanox;
}

std::string why_idle(const std::string& driver) {
  if (driver.empty()) return "no driver is bound to it";
  std::string module = "its RDMA driver";
  if (driver == "mlx5_core" || driver == "mlx4_core") module = driver.substr(0, 5) + "ib";
  if (driver == "ice") module = "irdma";
  return driver + " is bound to it, but " + module + " is missing or has made no RDMA device";
}

}  // namespace

std::vector<IdleAdapter> find_idle_adapters(const SysDir& root,
                                            const std::vector<RdmaDevice>& devices) {
  // By slot, since the second function of a bonded card has no device of its own.
  std::set<std::string> served;
  for (const RdmaDevice& device : devices) {
    if (!device.software) served.insert(device.pci.slot());
  }

  std::vector<IdleAdapter> idle;
  const SysDir bus = root.dir("sys/bus/pci/devices");
  for (const std::string& address : bus.names()) {
    if (served.contains(PciFunction{.address = address}.slot())) continue;
    const uint32_t pci_class = read_number(bus, address + "/class").value_or(0) >> 8;
    if (pci_class >> 8 != kNetworkBaseClass && pci_class != kOldInfinibandClass) continue;
    const SysDir folder = bus.dir(address);
    PciFunction pci = read_pci_function(folder);
    // Virtual functions, and whatever is kept for a guest, are idle on purpose.
    if (!can_do_rdma(pci, pci_class) || folder.link_name("physfn") ||
        pci.driver.find("vfio") != std::string::npos) {
      continue;
    }
    std::string reason = why_idle(pci.driver);
    idle.push_back({.pci = std::move(pci), .reason = std::move(reason)});
  }
  return idle;
}

}  // namespace fabric
