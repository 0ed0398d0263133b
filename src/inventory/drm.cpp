#include "inventory/drm.h"

#include <map>

#include "inventory/attribute.h"

namespace fabric {
namespace {

constexpr uint32_t kDrmMajor = 226;

struct KfdGpu {
  uint32_t node;
  std::string properties;

  uint32_t get(std::string_view key) const {
    return parse_keyed_number(properties, key).value_or(0);
  }
  // location_id is bus, device and function, but a partition's index takes the function's place.
  uint32_t low_bits() const { return get("location_id") & 7; }
  std::string slot() const {
    const uint32_t location = get("location_id");
    return to_hex(get("domain"), 4) + ":" + to_hex(location >> 8 & 0xff, 2) + ":" +
           to_hex(location >> 3 & 0x1f, 2);
  }
};

std::map<uint32_t, KfdGpu> read_kfd_gpus_by_minor(const SysDir& kfd) {
  std::map<uint32_t, KfdGpu> gpus;
  const SysDir nodes = kfd.dir("topology/nodes");
  for (const std::string& name : nodes.children()) {
    const auto number = parse_numbered_name(name, "");
    if (!number) continue;
    KfdGpu gpu{.node = *number,
               .properties = nodes.content(name + "/properties", kLargestTable).value_or("")};
    const uint32_t render_minor = gpu.get("drm_render_minor");
    if (gpu.get("simd_count") != 0 && render_minor != 0) gpus.emplace(render_minor, std::move(gpu));
  }
  return gpus;
}

// 90010 is gfx90a: two decimal digits each for the minor version and the stepping.
std::string gfx_target(uint32_t version) {
  if (version == 0) return "";
  return "gfx" + std::to_string(version / 10000) + to_hex(version / 100 % 100, 1) +
         to_hex(version % 100, 1);
}

Gpu gpu_with_minor(uint32_t render_minor) {
  return {.render_minor = render_minor,
          .node = {"/dev/dri/renderD" + std::to_string(render_minor),
                   DeviceNumber{kDrmMajor, render_minor}}};
}

std::string find_card(const SysDir& device) {
  for (const std::string& name : device.dir("drm").children()) {
    if (parse_numbered_name(name, "card")) return name;
  }
  return "";
}

void add_kfd_view(const SysDir& root, const KfdGpu& kfd, bool shares_slot, Gpu& gpu) {
  gpu.kfd_node = kfd.node;
  gpu.gfx_target = gfx_target(kfd.get("gfx_target_version"));
  // Where the function's number is real, a shared slot holds separate GPUs.
  const bool own_function = !gpu.pci.address.empty() && !gpu.pci.address.ends_with(".0");
  if (shares_slot && !own_function) gpu.partition = kfd.low_bits();
  if (gpu.pci.address.empty()) {
    const std::string address = kfd.slot() + "." + to_hex(shares_slot ? 0 : kfd.low_bits(), 1);
    const SysDir package = root.dir("sys/bus/pci/devices/" + address);
    if (package) gpu.pci = read_pci_function(package);
    gpu.pci.address = address;
  }
  if (!gpu.pci.vendor) gpu.pci.vendor = kVendorAmd;
  if (!gpu.pci.device) gpu.pci.device = parse_keyed_number(kfd.properties, "device_id");
}

}  // namespace

DrmInventory probe_drm(const SysDir& root) {
  DrmInventory drm;
  const SysDir kfd = root.dir("sys/class/kfd/kfd");
  drm.kfd = read_device_node(kfd, "/dev/kfd");
  const std::map<uint32_t, KfdGpu> kfd_gpus = read_kfd_gpus_by_minor(kfd);

  std::map<uint32_t, Gpu> gpus;
  const SysDir entries = root.dir("sys/class/drm");
  for (const std::string& name : entries.children()) {
    const auto render_minor = parse_numbered_name(name, "renderD");
    const SysDir entry = render_minor ? entries.dir(name) : SysDir();
    if (!entry) continue;
    Gpu gpu = gpu_with_minor(*render_minor);
    if (const auto number = read_as(parse_device_number, entry, "dev")) gpu.node.number = number;
    SysDir device = entry.dir("device");
    if (device.name().starts_with("amdgpu_xcp") && !kfd_gpus.contains(*render_minor)) {
      drm.idle_partitions.push_back(gpu.node);
      continue;
    }
    gpu.card = find_card(device);
    gpu.pci = read_pci_function(find_pci_folder(std::move(device)));
    gpus.emplace(*render_minor, std::move(gpu));
  }

  std::map<std::string, size_t> slot_sizes;
  for (const auto& [render_minor, gpu] : kfd_gpus) ++slot_sizes[gpu.slot()];
  for (const auto& [render_minor, kfd_gpu] : kfd_gpus) {
    Gpu& gpu = gpus.try_emplace(render_minor, gpu_with_minor(render_minor)).first->second;
    add_kfd_view(root, kfd_gpu, slot_sizes[kfd_gpu.slot()] > 1, gpu);
  }
  for (auto& [render_minor, gpu] : gpus) drm.gpus.push_back(std::move(gpu));
  return drm;
}

std::string render_node_address(const SysDir& root, const std::string& name) {
  std::string address = pci_address_of(root.dir("sys/class/drm/" + name));
  if (!address.empty()) return address;
  const auto gpus = read_kfd_gpus_by_minor(root.dir("sys/class/kfd/kfd"));
  const auto gpu = gpus.find(parse_numbered_name(name, "renderD").value_or(0));
  return gpu != gpus.end() ? gpu->second.slot() + "." + to_hex(gpu->second.low_bits(), 1) : "";
}

}  // namespace fabric
