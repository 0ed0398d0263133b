#include "view/make_table.h"

#include <sys/sysmacros.h>

#include <map>

#include "os/error.h"
#include "os/log.h"

namespace fabric {
namespace {

std::string below_dev(const std::string& path) { return path.substr(std::size("/dev")); }

std::optional<struct stat> host_node(const SysDir& root, const std::string& path) {
  const auto status = root.status("dev/" + path);
  return status && S_ISCHR(status->st_mode) ? status : std::nullopt;
}

std::optional<PlanEntry> entry_for(const DeviceNode& node, const Family& family,
                                   const SysDir& root) {
  PlanEntry entry = {.path = below_dev(node.path)};
  const auto host = host_node(root, entry.path);
  // Outside the family's folder there must be a file of the host's to cover.
  if (!host && (!node.number || entry.folder().empty())) return std::nullopt;
  entry.number = node.number ? makedev(node.number->major, node.number->minor) : host->st_rdev;
  if (family.open_to_the_user) return entry;
  entry.mode = host ? host->st_mode & 0777 : 0600;
  entry.owner = host ? host->st_uid : 0;
  entry.group = host ? host->st_gid : 0;
  return entry;
}

// udev's names by PCI address, through which Intel's runtimes find a GPU.
void add_links_to(std::vector<PlanEntry>& entries, const PlanEntry& node, const SysDir& root) {
  const std::string folder = node.folder() + "/by-path";
  const SysDir links = root.dir("dev/" + folder);
  for (const std::string& name : links.children()) {
    if (links.link_name(name) != node.path_in_folder()) continue;
    entries.push_back({.path = folder + "/" + name,
                       .kind = PlanEntry::Kind::link,
                       .target = "../" + node.path_in_folder()});
  }
}

Device device_of(const Unit& unit, const Family& family, const SysDir& root) {
  Device device = {.name = unit.name, .ports = unit.ports, .type = unit.type};
  for (const auto* nodes : {&unit.nodes, &unit.common_nodes}) {
    for (const DeviceNode& node : *nodes) {
      if (const auto entry = entry_for(node, family, root)) device.entries.push_back(*entry);
    }
  }
  add_links_to(device.entries, PlanEntry(device.entries.front()), root);
  const std::string node_name = unit.nodes.front().name();
  device.identity_path =
      std::string(family.sysfs_folder) + "/" + node_name + "/" + std::string(family.identity_file);
  device.identity_text = root.text(device.identity_path).value_or("");
  device.pci_address = family.pci_address(root, family, node_name);
  return device;
}

std::vector<PlanEntry> foreign_entries(const std::set<std::string>& paths, const Family& family,
                                       const SysDir& root) {
  std::vector<PlanEntry> entries;
  for (const std::string& path : paths) {
    if (!path.starts_with("/dev/" + std::string(family.dev_folder) + "/")) continue;
    const auto host = host_node(root, below_dev(path));
    if (!host) continue;
    const PlanEntry entry = {
        .path = below_dev(path), .kind = PlanEntry::Kind::host_node, .number = host->st_rdev};
    entries.push_back(entry);
    add_links_to(entries, entry, root);
  }
  return entries;
}

}  // namespace

DeviceTable make_device_table(const GresConfig& settings, const std::vector<dev_t>& first_files,
                              const std::vector<Unit>& units,
                              const std::set<std::string>& foreign_paths, const SysDir& root) {
  const Family& family = family_of_gres(settings.name);
  DeviceTable table = {.gres = settings.name,
                       .folder = std::string(family.dev_folder),
                       .alias = settings.alias,
                       .for_every_step = foreign_entries(foreign_paths, family, root)};

  std::map<dev_t, const Unit*> unit_by_number;
  for (const Unit& unit : units) {
    const auto entry = entry_for(unit.nodes.front(), family, root);
    if (entry) unit_by_number.emplace(entry->number, &unit);
  }
  std::map<dev_t, uint32_t> device_by_number;
  for (const dev_t number : first_files) {
    const auto [known, fresh] = device_by_number.emplace(number, table.devices.size());
    table.device_of_unit.push_back(known->second);
    if (!fresh) continue;
    Device& device = table.devices.emplace_back();
    device.name = std::to_string(major(number)) + ":" + std::to_string(minor(number));
    const auto unit = unit_by_number.find(number);
    try {
      if (unit != unit_by_number.end()) device = device_of(*unit->second, family, root);
    } catch (const Error& error) {
      log_error(error.what());  // Left with no entries, it refuses only the steps that get it.
    }
  }
  return table;
}

void require_present(const DeviceTable& table, const Device& device, const SysDir& root) {
  const std::string name = table.gres + " device " + device.name;
  if (device.entries.empty()) {
    throw Error(name + " in gres.conf is not one that this node can offer; compare gres.conf " +
                "with `sfabric gres`");
  }
  const PlanEntry& node = device.entries.front();
  const auto host = host_node(root, node.path);
  if (!host || host->st_rdev != node.number ||
      root.text(device.identity_path).value_or("") != device.identity_text) {
    throw Error(name + " (/dev/" + node.path + ") has vanished or changed since slurmd " +
                "started; run `sfabric check` on the node");
  }
  if (device.pci_address.empty()) return;
  const Family& family = family_of_gres(table.gres);
  const std::string address = family.pci_address(root, family, node.path_in_folder());
  if (address == device.pci_address) return;
  throw Error(name + " was at " + device.pci_address + " when slurmd started, and is now at " +
              (address.empty() ? "no PCI address" : address) +
              "; an administrator must compare gres.conf with `sfabric gres`, and restart slurmd");
}

}  // namespace fabric
