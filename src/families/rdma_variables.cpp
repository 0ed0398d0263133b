#include "families/rdma_variables.h"

#include <algorithm>
#include <functional>

#include "families/site_files.h"
#include "os/network.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr const char* kEnrootVariable = "MELLANOX_VISIBLE_DEVICES";

std::vector<std::string> active_port_names(const SysDir& root, const Holding& holding) {
  std::vector<std::string> ports;
  for (const HeldUnit& adapter : holding.units) {
    for (const uint32_t port : active_ports(root, adapter.name, adapter.ports)) {
      ports.push_back(adapter.name + ":" + std::to_string(port));
    }
  }
  return ports;
}

std::string nccl_list(const SysDir& root, const std::vector<std::string>& ports) {
  if (ports.empty() || site_setting(root, kNcclConf, "NCCL_IB_HCA")) return "";
  // Without "=", NCCL takes mlx5_1 to mean mlx5_11 as well.
  return "=" + join(ports, ",");
}

// UCX drops every device that the list lacks, TCP's too, and warns of each that it cannot drive.
std::string ucx_list(const SysDir& root, const Holding& holding, std::vector<std::string> devices) {
  const bool drives_all = std::ranges::all_of(holding.units, [](const HeldUnit& unit) {
    return unit.type.empty() || unit.type.starts_with("ib") || unit.type.starts_with("roce");
  });
  if (devices.empty() || !drives_all || site_setting(root, kUcxConf, "UCX_NET_DEVICES")) return "";
  for (const std::string& name : interfaces_with_addresses()) {
    const bool bridge = root.status("sys/class/net/" + name + "/bridge").has_value();
    if (!bridge && is_plain_name(name)) devices.push_back(name);
  }
  return join(devices, ",");
}

// enroot's hook numbers the verbs nodes in the order of their paths below the mlx drivers.
std::string enroot_list(const SysDir& root, const Holding& holding) {
  std::set<std::string> paths;
  for (const std::string driver : {"mlx4_core", "mlx5_core"}) {
    const SysDir functions = root.dir("sys/bus/pci/drivers/" + driver);
    for (const std::string& address : functions.names()) {
      if (!is_pci_address(address)) continue;
      for (const std::string& node : functions.dir(address + "/infiniband_verbs").names()) {
        paths.insert(driver + "/" + address + "/" + node);
      }
    }
  }
  std::vector<std::string> numbers;
  size_t number = 0;
  for (const std::string& path : paths) {
    const std::string node = path.substr(path.rfind('/') + 1);
    if (std::ranges::count(holding.units, node, &HeldUnit::node_name) > 0)
      numbers.push_back(std::to_string(number));
    ++number;
  }
  return numbers.empty() ? "none" : join(numbers, ",");
}

// With "all", enroot's hook aborts on the first adapter that the view hides. Any other value is
// the user's, and with none the hook does nothing.
void narrow_enroot_list(const SysDir& root, const Holding& holding, Environment& environment) {
  const auto asked = environment.get(kEnrootVariable);
  const bool ours = was_suggested(environment, kEnrootVariable);
  if (!ours &&
      (!holding.has_view || (asked ? asked : enroot_setting(root, kEnrootVariable)) != "all"))
    return;
  environment.unset(kEnrootVariable);
  suggest(environment,
          {.name = kEnrootVariable, .value = holding.has_view ? enroot_list(root, holding) : ""});
  if (!holding.has_view) environment.set(kEnrootVariable, "all");
}

}  // namespace

void set_rdma_variables(const SysDir& root, const Holding& holding, Environment& environment) {
  // The view alone keeps the libraries to the step's adapters, so no list is better than a wrong
  // one.
  const auto ports =
      holding.may_launch_remotely ? std::vector<std::string>() : active_port_names(root, holding);
  suggest(environment, {.name = "NCCL_IB_HCA", .value = nccl_list(root, ports)});
  // NCCL finds each GPU's nearest by itself, and needs the others to reach other rails.
  Holding near = holding;
  const bool is_bound = std::erase_if(near.units, std::mem_fn(&HeldUnit::is_far)) > 0;
  const auto near_ports = is_bound ? active_port_names(root, near) : ports;
  suggest(environment, {.name = "UCX_NET_DEVICES",
                        .value = near_ports.empty() ? ucx_list(root, holding, ports)
                                                    : ucx_list(root, near, near_ports)});
  narrow_enroot_list(root, holding, environment);
}

}  // namespace fabric
