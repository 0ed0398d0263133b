#include "slurmd/gres_setup.h"

#include <sys/sysmacros.h>

#include "config/load.h"
#include "families/probe.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "slurm_files/gres_conf.h"
#include "view/make_table.h"

namespace fabric {
namespace {

std::set<std::string> paths_of_gres_gpu(const Family& family, const SlurmSetup& slurm) {
  if (family.nodes_of_gres_gpu == nullptr) return {};
  const GresConf conf = read_gres_conf(slurm.folder(), slurm.node_name);
  std::set<std::string> paths = family.nodes_of_gres_gpu(shared_inventory(), conf);
  for (const GresRecord& record : conf.records) {
    if (record.name == "gpu") paths.insert(record.files.begin(), record.files.end());
  }
  return paths;
}

// Older DSA libraries open a queue through the link that udev makes, where udev runs. In a step
// that does not have the queue, the link leads nowhere.
void ensure_char_link(const PlanEntry& node) {
  const Fd links = ensure_folder_at(open_folder("/dev"), "char", 0755);
  const std::string name =
      std::to_string(major(node.number)) + ":" + std::to_string(minor(node.number));
  if (symlinkat(("../" + node.path).c_str(), links.get(), name.c_str()) < 0 && errno != EEXIST) {
    check_call(-1, "make /dev/char/", name);
  }
}

}  // namespace

DeviceTable set_up_gres(std::string_view gres, const std::vector<dev_t>& first_files,
                        const SlurmSetup& slurm) {
  const Family& family = family_of_gres(gres);
  const Config config = load_config(slurm);
  if (gres == "rdma" && config.rdma_follows_gpu.contains(slurm.node_name)) {
    throw Error(
        "this node has RdmaFollows=gpu and the rdma GRES, which would both hand out its adapters; "
        "remove rdma from its Gres= and from gres.conf, or add Nodes= to the RdmaFollows line");
  }
  const GresConfig settings = config.gres_settings(gres);
  const SysDir root = SysDir::open_root();
  const std::set<std::string> foreign = paths_of_gres_gpu(family, slurm);
  DeviceTable table = make_device_table(
      settings, first_files, units_of(settings, shared_inventory(), foreign), foreign, root);
  for (const Device& device : table.devices) {
    try {
      require_present(table, device, root);
      if (family.needs_char_link) ensure_char_link(device.entries.front());
    } catch (const Error& error) {
      log_error(error.what());  // One bad device must not take the others, or the node, away.
    }
  }
  return table;
}

}  // namespace fabric
