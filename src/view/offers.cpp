#include "view/offers.h"

#include <sys/sysmacros.h>

#include <map>

#include "os/error.h"

namespace fabric {
namespace {

struct Family {
  std::string_view gres;
  std::string_view folder;
  std::string_view witness_folder;  // has an entry named as the unit's first node
  std::string_view witness_file;
  // A umad node can reconfigure the fabric, so for RDMA the site's permissions stand.
  bool open_to_the_user;
};

constexpr Family kFamilies[] = {
    {"rdma", "infiniband", "sys/class/infiniband_verbs", "ibdev", false},
    {"dsa", "dsa", "sys/bus/dsa/devices", "state", true},
    {"iaa", "iax", "sys/bus/dsa/devices", "state", true},
    {"render", "dri", "sys/class/drm", "dev", true},
};

const Family& family_of(std::string_view gres) {
  for (const Family& family : kFamilies) {
    if (family.gres == gres) return family;
  }
  throw Error("there is no device family called " + std::string(gres));
}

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

Offer offer_of(const Unit& unit, const Family& family, const SysDir& root) {
  Offer offer = {.name = unit.name, .ports = unit.ports};
  for (const auto* nodes : {&unit.nodes, &unit.common_nodes}) {
    for (const DeviceNode& node : *nodes) {
      if (const auto entry = entry_for(node, family, root)) offer.entries.push_back(*entry);
    }
  }
  add_links_to(offer.entries, PlanEntry(offer.entries.front()), root);
  offer.witness_path = std::string(family.witness_folder) + "/" + unit.nodes.front().name() + "/" +
                       std::string(family.witness_file);
  offer.witness_text = root.text(offer.witness_path).value_or("");
  return offer;
}

std::vector<PlanEntry> foreign_entries(const std::set<std::string>& paths, const Family& family,
                                       const SysDir& root) {
  std::vector<PlanEntry> entries;
  for (const std::string& path : paths) {
    if (!path.starts_with("/dev/" + std::string(family.folder) + "/")) continue;
    const auto host = host_node(root, below_dev(path));
    if (!host) continue;
    const PlanEntry entry = {below_dev(path), PlanEntry::Kind::host_node, host->st_rdev};
    entries.push_back(entry);
    add_links_to(entries, entry, root);
  }
  return entries;
}

}  // namespace

DeviceTable make_device_table(const GresConfig& settings, const std::vector<dev_t>& first_files,
                              const std::vector<Unit>& units,
                              const std::set<std::string>& foreign_paths, const SysDir& root) {
  const Family& family = family_of(settings.name);
  DeviceTable table = {settings.name, std::string(family.folder), settings.alias,
                       foreign_entries(foreign_paths, family, root)};

  std::map<dev_t, const Unit*> unit_by_number;
  for (const Unit& unit : units) {
    const auto entry = entry_for(unit.nodes.front(), family, root);
    if (entry) unit_by_number.emplace(entry->number, &unit);
  }
  std::map<dev_t, uint32_t> offer_by_number;
  for (const dev_t number : first_files) {
    const auto [known, fresh] = offer_by_number.emplace(number, table.offers.size());
    table.offer_of_unit.push_back(known->second);
    if (!fresh) continue;
    const auto unit = unit_by_number.find(number);
    table.offers.push_back(
        unit != unit_by_number.end()
            ? offer_of(*unit->second, family, root)
            : Offer{std::to_string(major(number)) + ":" + std::to_string(minor(number))});
  }
  return table;
}

void require_present(const DeviceTable& table, const Offer& offer, const SysDir& root) {
  const std::string device = table.gres + " device " + offer.name;
  if (offer.entries.empty()) {
    throw Error(device + " in gres.conf is not one that this node can offer; compare gres.conf " +
                "with `sfabric gres`");
  }
  const PlanEntry& node = offer.entries.front();
  const auto host = host_node(root, node.path);
  if (!host || host->st_rdev != node.number ||
      root.text(offer.witness_path).value_or("") != offer.witness_text) {
    throw Error(device + " (/dev/" + node.path + ") has vanished or changed since slurmd " +
                "started; run `sfabric check` on the node");
  }
}

}  // namespace fabric
