#include "node/gres_setup.h"

#include <sys/sysmacros.h>

#include "config/load.h"
#include "inventory/gres_conf.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "view/offers.h"

namespace fabric {
namespace {

std::set<std::string> paths_of_gres_gpu(const SlurmSetup& slurm, const Inventory& inventory) {
  const GresConf conf = read_gres_conf(slurm.conf_dir + "/gres.conf", slurm.node_name);
  std::set<std::string> paths = gpu_owned_render_nodes(conf, inventory.drm);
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
  const Config config = load_config(slurm);
  const auto inventory = shared_inventory();
  const SysDir root = SysDir::open_root();
  const auto foreign =
      gres == "render" ? paths_of_gres_gpu(slurm, *inventory) : std::set<std::string>();
  DeviceTable table = make_device_table(config.gres_settings(gres), first_files,
                                        units_of(gres, *inventory, config, foreign), foreign, root);
  for (const Offer& offer : table.offers) {
    try {
      require_present(table, offer, root);
      if (gres == "dsa" || gres == "iaa") ensure_char_link(offer.entries.front());
    } catch (const Error& error) {
      log_error(error.what());  // One bad device must not take the others, or the node, away.
    }
  }
  return table;
}

}  // namespace fabric
