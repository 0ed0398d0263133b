#include "inventory/gres_conf.h"

#include <algorithm>

#include "config/host_list.h"
#include "inventory/slurm_files.h"
#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

// Slurm reads file names as a host list: /dev/dri/renderD[128,130-135],/dev/kfd.
std::vector<std::string> expand_files(std::string_view text) {
  std::vector<std::string> files;
  while (!text.empty()) {
    const size_t open = std::min(text.find_first_of("[,"), text.size());
    const bool ranged = text.substr(open).starts_with('[');
    const size_t end = std::min(text.find(',', ranged ? text.find(']') : open), text.size());
    const std::string stem(text.substr(0, open));
    if (ranged) {
      HostList(text.substr(open, end - open)).for_each([&](const std::string& tail) {
        files.push_back(stem + tail);
      });
    } else if (!stem.empty()) {
      files.push_back(stem);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return files;
}

void add_records(const ConfigLine& line, std::vector<GresRecord>& records) {
  const GresRecord kind{to_lower(setting_of(line, "Name")), setting_of(line, "Type")};
  for (std::string& file : expand_files(setting_of(line, "File") + setting_of(line, "Files"))) {
    records.push_back({kind.name, kind.type, {std::move(file)}});
  }
  std::vector<std::string> files = expand_files(setting_of(line, "MultipleFiles"));
  if (!files.empty()) records.push_back({kind.name, kind.type, std::move(files)});
}

bool auto_detects(const std::string& method, uint32_t vendor) {
  const auto is = [&](const char* name) { return method.find(name) != std::string::npos; };
  if (vendor == kVendorAmd) return is("full") || is("rsmi");
  if (vendor == kVendorIntel) return is("full") || is("oneapi");
  return vendor == kVendorNvidia && (is("full") || is("nvml") || is("nvidia"));
}

}  // namespace

GresConf read_gres_conf(const std::string& path, const std::string& node_name) {
  GresConf conf;
  std::string everywhere;
  for (const ConfigLine& line : read_slurm_settings(path)) {
    try {
      const std::string nodes = setting_of(line, "NodeName");
      if (!nodes.empty() && !HostList(nodes).contains(node_name)) continue;
      const std::string method = to_lower(setting_of(line, "AutoDetect"));
      if (!method.empty()) (nodes.empty() ? everywhere : conf.auto_detect) = method;
      add_records(line, conf.records);
    } catch (const Error&) {
      continue;  // Slurm will not take this line either.
    }
  }
  if (conf.auto_detect.empty()) conf.auto_detect = everywhere;
  return conf;
}

std::set<std::string> gpu_owned_render_nodes(const GresConf& conf, const DrmInventory& drm) {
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
  for (const Gpu& gpu : drm.gpus) {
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
