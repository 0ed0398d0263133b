#include "config/node_settings.h"

#include "os/file.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kSettingsFormat = {
    .tag = "SFNS", .newest_version = 2, .description = kSettingsPath};
constexpr const char* kStateFolder = "slurm-fabric";
constexpr const char* kSettingsFile = "settings";

constexpr bool NodeSettings::*kFlags[] = {
    &NodeSettings::manages_channels, &NodeSettings::outside_domains, &NodeSettings::fence,
    &NodeSettings::spank_loaded,     &NodeSettings::prolog_contain,  &NodeSettings::tmpfs_namespace,
};

}  // namespace

std::string NodeSettings::encode() const {
  const bool needs_version_2 = fence_required || !daemon_config.empty() || !pairs.empty();
  WireWriter out(kSettingsFormat, needs_version_2 ? 2 : 1);
  out.text(node_name);
  out.text(cgroup_root);
  out.u32(imex_dev_major);
  for (const auto flag : kFlags) out.u8(this->*flag ? 1 : 0);
  if (needs_version_2) {
    out.u8(fence_required ? 1 : 0);
    out.text(daemon_config);
    out.u32(daemon_timeout_seconds);
    out.text(pairs);
  }
  return std::move(out).finish();
}

NodeSettings NodeSettings::decode(std::string_view bytes) {
  WireReader in(kSettingsFormat, bytes);
  NodeSettings settings;
  settings.node_name = in.text();
  settings.cgroup_root = in.text();
  settings.imex_dev_major = in.u32();
  for (const auto flag : kFlags) settings.*flag = in.u8() != 0;
  if (in.version() >= 2) {
    settings.fence_required = in.u8() != 0;
    settings.daemon_config = in.text();
    settings.daemon_timeout_seconds = in.u32();
    settings.pairs = in.text();
  }
  in.finish();
  return settings;
}

Fd open_state_folder() { return open_folder_at(open_folder("/run"), kStateFolder); }

void save_settings(const NodeSettings& settings) {
  const Fd folder = ensure_folder_at(open_folder("/run"), kStateFolder, 0755);
  replace_file_at(folder, kSettingsFile, settings.encode(), 0644);
}

std::optional<NodeSettings> load_settings() {
  const Fd folder = open_state_folder();
  const auto bytes = folder ? read_file_at(folder, kSettingsFile, 1 << 24) : std::nullopt;
  if (!bytes) return std::nullopt;
  return NodeSettings::decode(*bytes);
}

}  // namespace fabric
