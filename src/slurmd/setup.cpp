#include "slurmd/setup.h"

#include <fcntl.h>

#include "config/load.h"
#include "config/node_settings.h"
#include "families/probe.h"
#include "inventory/imex_driver.h"
#include "node/job_store.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "report/findings.h"
#include "slurm_files/cgroup_conf.h"
#include "slurm_files/reader.h"
#include "view/pair_table.h"

namespace fabric {
namespace {

std::string pair_this_node(const Config& config, const SlurmSetup& slurm) {
  if (!config.rdma_follows_gpu.contains(slurm.node_name)) return "";
  if (slurm.release < 2411) throw Error("RdmaFollows=gpu needs Slurm 24.11 or later; remove it");
  // A GPU that goes unseen would leave its adapters to every job.
  for (const std::string& failure : shared_inventory().failures) {
    if (failure.find(kNvidiaGpuFolder) != failure.npos)
      throw Error("RdmaFollows=gpu cannot tell the GPUs apart: " + failure + "; see dmesg");
  }
  const Pairing pairing = config.pairing_of(slurm.node_name, shared_inventory());
  if (pairing.adapters.empty()) return "";
  log_info("RDMA adapters follow " + std::to_string(pairing.gpus.size()) + " GPUs, and " +
           std::to_string(pairing.shared.size()) + " of " +
           std::to_string(pairing.adapters.size()) + " are shared; see sfabric topo");
  return make_pair_table(pairing, config.gres_settings("rdma"), SysDir::open_root()).encode();
}

NodeSettings settings_for(const Config& config, const SlurmSetup& slurm, bool spank_loaded) {
  std::string pairs = pair_this_node(config, slurm);
  const bool fence = config.imex_fence && (slurm.switch_selected() || !pairs.empty());
  return {
      .node_name = slurm.node_name,
      .cgroup_root = cgroup_mount_point(slurm),
      .imex_dev_major = config.imex_dev_major.value_or(0),
      .manages_channels = slurm.switch_selected(),
      .outside_domains = config.domain_of(slurm.node_name) == kNoDomain,
      .fence = config.imex_fence,
      .spank_loaded = spank_loaded,
      .prolog_contain = slurm.prolog_contain,
      .tmpfs_namespace = lists_entry(slurm.namespace_type, "tmpfs"),
      .fence_required = fence && why_no_step_cgroups(slurm, SysDir::open_root()).empty(),
      .daemon_config = config.imex_daemon_per_job ? config.imex_daemon_config : "",
      .daemon_timeout_seconds = config.imex_daemon_timeout_seconds,
      .pairs = std::move(pairs),
  };
}

// Whatever is in the host's folder is open to every process that is outside a step.
size_t clear_channel_folder() {
  const Fd folder = ensure_folder_at(open_folder("/dev"), channel_folder_name(), 0755);
  size_t removed = 0;
  for (const std::string& name : list_folder(folder)) {
    check_call(unlinkat(folder.get(), name.c_str(), 0), "remove ", kImexChannelFolder, "/", name);
    ++removed;
  }
  return removed;
}

std::string describe_driver(const Config& config) {
  const SysDir root = SysDir::open_root();
  const auto major = config.imex_dev_major ? config.imex_dev_major : find_imex_major(root);
  if (!major) return "no IMEX driver in /proc/devices; steps run without a channel until it loads";
  const auto count = read_imex_parameters(root).channel_count;
  return "IMEX driver has major " + std::to_string(*major) +
         (config.imex_dev_major ? " (from imex_dev_major)" : "") + " and " +
         (count ? std::to_string(*count) : "an unknown number of") +
         " channels; the pool is channels 1 to " + std::to_string(config.imex_channel_count - 1);
}

void prepare_for_channels(const Config& config) {
  try {
    std::string line = describe_driver(config);
    if (const size_t removed = clear_channel_folder()) {
      line +=
          "; removed " + std::to_string(removed) + " stale from " + std::string(kImexChannelFolder);
    }
    log_info(line);
  } catch (const Error& error) {
    log_error(error.what());  // Each step looks for the driver, and gets a folder of its own.
  }
}

void log_findings(const Config& config, const SlurmSetup& slurm) {
  const SysDir root = SysDir::open_root();
  const CheckedNode node = {.name = slurm.node_name,
                            .inventory = shared_inventory(),
                            .config = config,
                            .root = root,
                            .conf_folder = slurm.folder(),
                            .live = true,
                            .slurm = slurm};
  for (const Finding& finding : check_node(node)) {
    log(finding.severity == Severity::warning ? LogLevel::warning : LogLevel::error,
        finding.cause + "; " + finding.cure);
  }
}

}  // namespace

void set_up_slurmd(const SlurmSetup& slurm, bool spank_loaded) {
  const Config config = load_config(slurm);
  save_settings(settings_for(config, slurm, spank_loaded));
  remove_stale_job_files();
  if (slurm.switch_selected()) prepare_for_channels(config);
  log_findings(config, slurm);
}

}  // namespace fabric
