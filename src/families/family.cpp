#include "families/family.h"

#include <algorithm>

#include "families/imex.h"
#include "families/rdma.h"
#include "families/rdma_blame.h"
#include "families/rdma_variables.h"
#include "families/render.h"
#include "families/work_queues.h"
#include "os/error.h"

namespace fabric {
namespace {

std::string address_of_entry(const SysDir& root, const Family& family, const std::string& name) {
  return pci_address_of(root.dir(std::string(family.sysfs_folder) + "/" + name));
}

constexpr Family work_queue_family(std::string_view gres, std::string_view dev_folder,
                                   decltype(Family::probe) probe) {
  return {.feature_prefix = "idxd",
          .probe = probe,
          .add_features = add_queue_features,
          .why_missing = why_queue_feature_is_missing,
          .gres = gres,
          .units = queue_units,
          .left_out = accelerators_left_out,
          .dev_folder = dev_folder,
          .open_to_the_user = true,
          .needs_char_link = true,
          .sysfs_folder = "sys/bus/dsa/devices",
          .identity_file = "state",
          .pci_address = address_of_entry};
}

constexpr Family kFamilies[] = {
    {.feature_prefix = "rdma",
     .probe = [](const SysDir& root, Inventory& found) { found.rdma = probe_rdma(root); },
     .add_features = add_rdma_features,
     .why_missing = why_rdma_feature_is_missing,
     .gres = "rdma",
     .own_key = "Issm",
     .units = rdma_units,
     .left_out = adapters_left_out,
     .dev_folder = "infiniband",
     .open_to_the_user = false,  // a umad node can reconfigure the fabric
     .set_variables = set_rdma_variables,
     .sysfs_folder = "sys/class/infiniband_verbs",
     .identity_file = "ibdev",
     .pci_address = address_of_entry},
    {.feature_prefix = "imex",
     .probe = probe_imex,
     .add_features = add_imex_features,
     .why_missing = why_imex_feature_is_missing},
    work_queue_family("dsa", "dsa",
                      [](const SysDir& root, Inventory& found) { found.idxd = probe_idxd(root); }),
    work_queue_family("iaa", "iax", nullptr),  // the probe above finds both kinds
    {.feature_prefix = "drm",
     .probe =
         [](const SysDir& root, Inventory& found) {
           found.drm = probe_drm(root);
           found.gpus = probe_pci_gpus(root, found.drm);
         },
     .add_features = add_render_features,
     .gres = "render",
     .own_key = "Alias",
     .units = render_units,
     .nodes_of_gres_gpu = render_nodes_of_gres_gpu,
     .dev_folder = "dri",
     .open_to_the_user = true,
     .sysfs_folder = "sys/class/drm",
     .identity_file = "dev",
     .pci_address = [](const SysDir& root, const Family&,
                       const std::string& name) { return render_node_address(root, name); }},
};

}  // namespace

std::span<const Family> all_families() { return kFamilies; }

std::vector<std::string> gres_names() {
  std::vector<std::string> names;
  for (const Family& family : kFamilies) {
    if (!family.gres.empty()) names.emplace_back(family.gres);
  }
  return names;
}

const Family& family_of_gres(std::string_view gres) {
  for (const Family& family : kFamilies) {
    if (family.gres == gres && !gres.empty()) return family;
  }
  throw Error("there is no device family called " + std::string(gres));
}

std::string_view feature_prefix(std::string_view feature) {
  return feature.substr(0, feature.find('_'));
}

bool is_fabric_feature(std::string_view feature) {
  return std::ranges::any_of(kFamilies, [&](const Family& family) {
    return family.feature_prefix == feature_prefix(feature);
  });
}

std::set<std::string> nodes_of_gres_gpu(const Family& family, const Inventory& inventory,
                                        const GresConf& conf) {
  if (family.nodes_of_gres_gpu == nullptr) return {};
  return family.nodes_of_gres_gpu(inventory, conf);
}

std::vector<Unit> units_of(const GresConfig& settings, const Inventory& inventory,
                           const std::set<std::string>& withheld) {
  std::vector<Unit> units = family_of_gres(settings.name).units(inventory, settings);
  std::erase_if(units, [&](const Unit& unit) { return withheld.contains(unit.nodes[0].path); });
  std::ranges::stable_sort(units, in_bus_order, &Unit::pci);
  return units;
}

}  // namespace fabric
