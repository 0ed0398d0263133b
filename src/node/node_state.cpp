#include "node/node_state.h"

#include "inventory/imex_driver.h"
#include "os/error.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

NodeState with_driver(std::optional<NodeSettings> settings) {
  if (!settings)
    throw Error(std::string(kSettingsPath) + " is missing; restart slurmd on this node");
  NodeState node = {.settings = std::move(*settings)};
  if (!node.settings.manages_channels) return node;
  // Looked up for each step, so that a driver that loads after slurmd works at once.
  const SysDir root = SysDir::open_root();
  const uint32_t configured = node.settings.imex_dev_major;
  node.major = configured != 0 ? configured : find_imex_major(root);
  if (node.major) node.driver_channel_count = read_imex_parameters(root).channel_count;
  return node;
}

}  // namespace

NodeState read_accepted_node() { return with_driver(load_settings()); }

NodeState read_node_for(const SlurmSetup& slurm) {
  std::optional<NodeSettings> settings = load_settings();
  if (settings || slurm.switch_selected()) return with_driver(std::move(settings));
  return {.settings = {.tmpfs_namespace = lists_entry(slurm.namespace_type, "tmpfs")}};
}

}  // namespace fabric
