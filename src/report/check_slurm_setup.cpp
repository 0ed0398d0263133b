// Settings of Slurm that leave part of the product off.
#include <algorithm>

#include "os/text.h"
#include "report/checks.h"
#include "report/features.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

constexpr uint32_t kFirstSwitchRelease = 2411;

void check_spank(const CheckedNode& node, const SlurmSetup& slurm, Findings& findings) {
  const std::string path = slurm.folder().path_of(slurm.plugstack_name());
  const bool batch_needs_it = slurm.switch_selected() && !slurm.switch_reaches_batch_steps();
  if (batch_needs_it && !slurm.prolog_contain) {
    findings.push_back({.severity = Severity::warning,
                        .id = "slurm-contain",
                        .cause =
                            "without PrologFlags=Contain, batch and interactive steps get no IMEX "
                            "channel on this release of Slurm",
                        .cure = "add Contain to PrologFlags in slurm.conf"});
  }

  std::vector<std::string> losses;
  if (batch_needs_it) losses.emplace_back("batch and interactive steps get no IMEX channel");
  if (slurm.switch_selected()) losses.emplace_back("adopted ssh sessions are not fenced");
  if (uses_fabric_gres(slurm)) losses.emplace_back("steps get no private view of their GRES");
  if (node.config.rdma_follows_gpu.contains(node.name))
    losses.emplace_back("RdmaFollows=gpu refuses every step");
  if (losses.empty() || loads_spank_plugin(slurm)) return;
  findings.push_back({.severity = Severity::warning,
                      .id = "slurm-spank",
                      .cause = "the SPANK plugin is not loaded, so " + join(losses, ", and "),
                      .cure = "add the line \"required spank_fabric.so\" to " + path});
}

void check_job_daemon(const CheckedNode& node, const SlurmSetup& slurm, Findings& findings) {
  if (!node.config.imex_daemon_per_job ||
      (slurm.switch_selected() && slurm.prolog_contain && loads_spank_plugin(slurm)))
    return;
  findings.push_back({.severity = Severity::error,
                      .id = "slurm-job-daemon",
                      .cause = "ImexDaemon=job can start no daemon with these settings of Slurm",
                      .cure = "set SwitchType=switch/fabric and PrologFlags=Contain, and add "
                              "spank_fabric.so to plugstack.conf"});
}

void check_switch(const CheckedNode& node, const SlurmSetup& slurm, Findings& findings) {
  if (!node.inventory.imex.major || slurm.switch_selected() ||
      slurm.release < kFirstSwitchRelease || node.config.domain_of(node.name) == kNoDomain) {
    return;
  }
  findings.push_back(
      {.severity = Severity::warning,
       .id = "slurm-switch",
       .cause = "the node has the IMEX driver, but slurm-fabric gives out no channels",
       .cure = "set SwitchType=switch/fabric in slurm.conf"});
}

bool lists_static_features(const ConfFolder& folder) {
  const std::vector<ConfigLine> lines = read_slurm_settings(folder, "slurm.conf");
  return std::any_of(lines.begin(), lines.end(), [](const ConfigLine& line) {
    const Features listed =
        parse_features(setting_of(line, "Feature") + setting_of(line, "Features"));
    return std::any_of(listed.begin(), listed.end(), is_fabric_feature);
  });
}

void check_features(const CheckedNode& node, const SlurmSetup& slurm, Findings& findings) {
  if (lists_entry(slurm.node_features_plugins, "fabric") ||
      features_of(node.inventory, node.config).empty() || lists_static_features(node.conf_folder)) {
    return;
  }
  findings.push_back(
      {.severity = Severity::warning,
       .id = "slurm-features",
       .cause = "the node's features are not published when it registers",
       .cure = "add node_features/fabric to NodeFeaturesPlugins in slurm.conf, or use the "
               "output of sfabric features --conf"});
}

void check_user_namespace(const CheckedNode& node, const SlurmSetup& slurm, Findings& findings) {
  if (!lists_entry(slurm.namespace_type, "linux")) return;
  if (!slurm.switch_selected() && !uses_fabric_gres(slurm)) return;
  const std::string path = node.conf_folder.path_of("namespace.yaml");
  if (makes_user_namespaces(slurm)) {
    findings.push_back(
        {.severity = Severity::error,
         .id = "slurm-user-namespace",
         .cause = "namespace/linux with CLONE_NEWUSER is not supported: a step cannot make "
                  "device nodes in a user namespace",
         .cure = "remove CLONE_NEWUSER from clone_ns_flags in " + path});
  }
}

}  // namespace

void check_slurm_setup(const CheckedNode& node, Findings& findings) {
  const SlurmSetup& slurm = node.slurm.value();
  check_switch(node, slurm, findings);
  check_spank(node, slurm, findings);
  check_job_daemon(node, slurm, findings);
  check_features(node, slurm, findings);
  check_user_namespace(node, slurm, findings);
}

}  // namespace fabric
