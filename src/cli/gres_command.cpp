#include <algorithm>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "inventory/gres_conf.h"
#include "inventory/slurm_files.h"
#include "os/text.h"
#include "report/gres_lines.h"

namespace fabric {
namespace {

// In the order of kGresNames, however they were asked for.
std::vector<std::string> wanted_names(const std::vector<std::string>& asked) {
  std::vector<std::string> names(std::begin(kGresNames), std::end(kGresNames));
  for (const std::string& name : asked) {
    if (std::count(names.begin(), names.end(), name) == 0) {
      throw UsageError(quote(name) + " is not one of " + join(names, ", "));
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return !asked.empty() && std::count(asked.begin(), asked.end(), name) == 0;
  });
  return names;
}

// A wrong Cores= drains the node, so there is none where Slurm's sockets cannot be told from sysfs.
Sockets find_sockets(const Options& options, const Site& site) {
  const std::string parameters =
      setting_of(read_slurm_settings(site.conf_dir + "/slurm.conf"), "SlurmdParameters");
  if (options.has("no-cores") || lists_entry(parameters, "l3cache_as_socket") ||
      lists_entry(parameters, "config_overrides")) {
    return {};
  }
  const bool by_numa = lists_entry(parameters, "numa_node_as_socket");
  return {open_sysroot(options), by_numa ? SocketKind::numa_node : SocketKind::package};
}

void note_left_out(const std::string& gres, const Inventory& inventory,
                   const std::set<std::string>& withheld, Console& console) {
  const auto note = [&](const std::string& name, const std::string& reason) {
    if (!reason.empty()) console.note(name + " is not offered: " + reason);
  };
  if (gres == "rdma") {
    for (const RdmaDevice& device : inventory.rdma.devices) note(device.name, device.reason);
    for (const IdleAdapter& idle : inventory.rdma.idle_adapters)
      note(idle.pci.address, idle.reason);
  }
  for (const Accelerator& device : inventory.idxd.devices) {
    if (device.kind == gres) note(device.name, device.reason);
  }
  if (gres == "render") {
    for (const std::string& path : withheld) note(path, "gres/gpu owns it");
  }
}

void print_json(const std::string& node, const std::vector<GresEntry>& entries, Console& console) {
  Json json(console.out);
  json.document([&] {
    json.field("node", node);
    json.field("gres", gres_value(entries));
    json.key("units").objects(entries, [&](const GresEntry& entry) {
      json.field("gres", entry.gres);
      json.field("name", entry.unit.name);
      json.field("type", entry.unit.type);
      json.field("pci", entry.unit.pci.address);
      json.field("shares", entry.unit.shares);
      json.field("cores", entry.cores);
      json.key("files").values(files_of(entry.unit));
    });
  });
}

}  // namespace

int gres_command(const Options& options, Console& console) {
  const std::vector<std::string> names = wanted_names(options.operands());
  const Site site = find_site(options, kExitFailure);
  const Inventory inventory = probe_without_programs(options, console);
  const Sockets sockets = find_sockets(options, site);
  const std::set<std::string> withheld = gpu_owned_render_nodes(
      read_gres_conf(site.conf_dir + "/gres.conf", site.node_name), inventory.drm);

  std::vector<GresEntry> entries;
  for (const std::string& gres : names) {
    for (const Unit& unit : units_of(gres, inventory, site.config, withheld)) {
      entries.push_back({gres, unit, sockets.cores_near(unit.pci.local_cpus)});
    }
    note_left_out(gres, inventory, withheld, console);
  }
  if (options.has("json")) {
    print_json(site.node_name, entries, console);
  } else {
    console.out = gres_conf_text(site.node_name, entries);
  }
  return 0;
}

}  // namespace fabric
