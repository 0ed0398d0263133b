#include <algorithm>
#include <map>

#include "families/rdma.h"
#include "families/rdma_blame.h"
#include "families/site_files.h"
#include "report/checks.h"
#include "report/features.h"

namespace fabric {
namespace {

// Virtual functions only mirror their card's link, and management ports are not for jobs.
template <typename Visit>
void for_each_physical_port(const RdmaInventory& rdma, Visit visit) {
  for (const RdmaDevice& device : rdma.devices) {
    if (device.management || device.is_virtual()) continue;
    for (const RdmaPort& port : device.ports) visit(device, port);
  }
}

void check_drivers(const RdmaInventory& rdma, Findings& findings) {
  for (const IdleAdapter& adapter : rdma.idle_adapters) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-driver-missing",
         .cause = "the adapter at " + adapter.pci.address + " is idle: " + adapter.reason,
         .cure = "install and load the driver, or look for its errors in dmesg"});
  }
  std::vector<std::string> without_verbs;
  bool any_for_jobs = false;
  for (const RdmaDevice& device : rdma.devices) {
    if (device.management || std::ranges::none_of(device.ports, &RdmaPort::does_rdma)) continue;
    if (!device.uverbs) without_verbs.push_back(device.name);
    // EFA and usNIC have no connection manager.
    for (const RdmaPort& port : device.ports) {
      any_for_jobs = any_for_jobs || (port.protocol != "efa" && port.protocol != "usnic");
    }
  }
  if (!without_verbs.empty()) {
    findings.push_back({.severity = Severity::warning,
                        .id = "rdma-verbs-missing",
                        .cause = "programs cannot use " + list_some(without_verbs) +
                                 ": there is no verbs entry in sysfs",
                        .cure = "run modprobe ib_uverbs"});
  }
  if (any_for_jobs && !rdma.rdma_cm) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-cm-missing",
         .cause = "rdma_cm is missing, so programs that use librdmacm cannot connect",
         .cure = "run modprobe rdma_ucm"});
  }
}

void check_links(const CheckedNode& node, Findings& findings) {
  const Features missing = missing_features(node);
  for_each_physical_port(node.inventory.rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    if (port.active() || !port.does_rdma()) return;
    const bool is_missed = std::ranges::any_of(
        missing, [&](const std::string& feature) { return could_give(device, port, feature); });
    const std::string cause = port_name(device, port) + " is not active: " + port.reason;
    // Polling and Disabled are how a port without a cable looks.
    const bool cabled = port.physical_state >= kLinkTraining;
    if (port.state == kPortInit || port.state == kPortArmed) {
      findings.push_back({.severity = Severity::warning,
                          .id = "rdma-port-init",
                          .cause = cause,
                          .cure = "check that a subnet manager runs and reaches this port"});
    } else if (cabled || is_missed) {
      findings.push_back(
          {.severity = Severity::warning,
           .id = "rdma-port-down",
           .cause = cause,
           .cure = "check the cable and the switch's port, and that the interface is up"});
    }
  });
}

void check_rates(const CheckedNode& node, Findings& findings) {
  const RdmaInventory& rdma = node.inventory.rdma;
  const auto comparable = [](const RdmaDevice& device, const RdmaPort& port) {
    return port.active() && port.does_rdma() && port.rate_mbps && !device.software && !port.bond &&
           device.name.find("bond") == std::string::npos;
  };
  std::map<std::string, uint32_t> best;
  for_each_physical_port(rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    if (!comparable(device, port)) return;
    uint32_t& rate = best[model_of(device, port)];
    rate = std::max(rate, *port.rate_mbps);
  });

  const Features expected = node.config.expected_features(node.name);
  for_each_physical_port(rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    if (!comparable(device, port) || *port.rate_mbps == best[model_of(device, port)]) return;
    const std::string feature = rate_feature(port);
    const auto names_rate = [&](const std::string& name) { return name.starts_with(feature); };
    if (std::any_of(expected.begin(), expected.end(), names_rate)) return;
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-link-slow",
         .cause = port_name(device, port) + " runs at " + describe_rate(*port.rate_mbps) +
                  ", slower than its siblings' " + describe_rate(best[model_of(device, port)]),
         .cure =
             "reseat or replace the cable; if the rate is meant, add " + feature + " to Expect="});
  });
}

void check_gids(const RdmaInventory& rdma, Findings& findings) {
  for_each_physical_port(rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    if (port.protocol != "roce" || !port.active() || port.gids.empty()) return;
    const auto routable = [](const GidEntry& entry) { return entry.routable(); };
    if (std::any_of(port.gids.begin(), port.gids.end(), routable)) return;
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-gid-link-local",
         .cause = port_name(device, port) + " has only link-local GIDs, which no router forwards",
         .cure =
             "give " + (port.netdev.empty() ? "its interface" : port.netdev) + " an IP address"});
  });
}

void check_nccl_gids(const CheckedNode& node, Findings& findings) {
  std::map<std::string, std::vector<std::string>> causes_by_setting;
  for_each_physical_port(node.inventory.rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    const auto chosen = std::ranges::find(port.gids, port.gid_index, &GidEntry::index);
    const auto good = std::ranges::find_if(port.gids, &GidEntry::routable_v2);
    if (port.protocol != "roce" || !port.usable() || good == port.gids.end()) return;
    if (chosen != port.gids.end() && chosen->routable_v2()) return;
    const std::string address = to_ip_address(good->gid);
    const std::string setting = good->gid.ipv4()
                                    ? "NCCL_IB_ADDR_RANGE to the fabric's subnet, as ADDRESS/BITS,"
                                    : "NCCL_IB_ADDR_FAMILY=AF_INET6";
    causes_by_setting[setting].push_back(
        port_name(device, port) + " it takes GID " + std::to_string(port.gid_index.value_or(0)) +
        (chosen != port.gids.end() ? " (" + to_ip_address(chosen->gid) + ")" : "") + " and not " +
        std::to_string(good->index) + " (" + address + ")");
  });
  if (causes_by_setting.empty()) return;
  for (const char* name : {"NCCL_IB_ADDR_FAMILY", "NCCL_IB_ADDR_RANGE", "NCCL_IB_GID_INDEX"}) {
    if (site_setting(node.root, kNcclConf, name)) return;
  }
  for (const auto& [setting, causes] : causes_by_setting) {
    findings.push_back(
        {.severity = Severity::warning,
         .id = "rdma-gid-nccl",
         .cause = "NCCL would use a GID that no router forwards: on " + list_some(causes, "; on "),
         .cure = "set " + setting + " in /etc/nccl.conf"});
  }
}

void check_bonds(const RdmaInventory& rdma, Findings& findings) {
  std::set<std::string> seen;
  for_each_physical_port(rdma, [&](const RdmaDevice& device, const RdmaPort& port) {
    if (!port.bond || port.bond->members_down.empty() || !seen.insert(port.bond->name).second)
      return;
    const auto& [name, members, down] = *port.bond;
    findings.push_back({.severity = Severity::warning,
                        .id = "rdma-bond-degraded",
                        .cause = list_some(down) + (down.size() == 1 ? " is" : " are") +
                                 " down, so " + name + " of " + device.name + " has " +
                                 std::to_string(members.size() - down.size()) + " of its " +
                                 std::to_string(members.size()) + " links",
                        .cure = "check that member's cable and the switch's port"});
  });
}

}  // namespace

void check_rdma(const CheckedNode& node, Findings& findings) {
  check_drivers(node.inventory.rdma, findings);
  check_links(node, findings);
  check_rates(node, findings);
  check_gids(node.inventory.rdma, findings);
  check_bonds(node.inventory.rdma, findings);
  check_nccl_gids(node, findings);
}

}  // namespace fabric
