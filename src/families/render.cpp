#include "families/render.h"

namespace fabric {
namespace {

bool auto_detects(const std::string& method, uint32_t vendor) {
  const auto is = [&](const char* name) { return method.find(name) != std::string::npos; };
  if (vendor == kVendorAmd) return is("full") || is("rsmi");
  if (vendor == kVendorIntel) return is("full") || is("oneapi");
  return vendor == kVendorNvidia && (is("full") || is("nvml") || is("nvidia"));
}

}  // namespace

void add_render_features(const Inventory& inventory, const GresConfig& /*settings*/,
                         Features& features) {
  for (const Gpu& gpu : inventory.drm.gpus) {
    if (gpu.pci.vendor) features.push_back("drm_" + vendor_name(*gpu.pci.vendor));
    if (!gpu.gfx_target.empty()) features.push_back("drm_" + gpu.gfx_target);
  }
}

std::vector<Unit> render_units(const Inventory& inventory, const GresConfig& settings) {
  std::vector<Unit> units;
  for (const Gpu& gpu : inventory.drm.gpus) {
    Unit unit = {.name = gpu.node.name(),
                 .type = gpu.pci.vendor ? vendor_name(*gpu.pci.vendor) : kUnknownType,
                 .pci = gpu.pci,
                 .shares = settings.shares,
                 .nodes = {gpu.node}};
    if (gpu.pci.vendor == kVendorAmd && inventory.drm.kfd) unit.common_nodes = {*inventory.drm.kfd};
    units.push_back(std::move(unit));
  }
  return units;
}

std::set<std::string> render_nodes_of_gres_gpu(const Inventory& inventory, const GresConf& conf) {
  std::set<std::string> files;
  bool names_nvidia = false;
  for (const GresRecord& record : conf.records) {
    if (record.name != "gpu") continue;
    for (const std::string& file : record.files) {
      files.insert(file);
      // Nothing in sysfs ties /dev/nvidiaN to a render node, so one such line claims them all.
      names_nvidia = names_nvidia || parse_numbered_name(file, "/dev/nvidia");
    }
  }

  std::set<std::string> owned;
  for (const Gpu& gpu : inventory.drm.gpus) {
    const std::string by_path = "/dev/dri/by-path/pci-" + gpu.pci.address;
    if (files.contains(gpu.node.path) || files.contains("/dev/dri/" + gpu.card) ||
        files.contains(by_path + "-render") || files.contains(by_path + "-card") ||
        auto_detects(conf.auto_detect, gpu.pci.vendor.value_or(0)) ||
        (names_nvidia && gpu.pci.vendor == kVendorNvidia)) {
      owned.insert(gpu.node.path);
    }
  }
  return owned;
}

}  // namespace fabric
