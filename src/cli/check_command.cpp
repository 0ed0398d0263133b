#include "cli/commands.h"
#include "cli/json.h"
#include "cli/node_checks.h"
#include "cli/site.h"
#include "registration/node_update.h"
#include "report/findings.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

bool is_critical(const Finding& finding) { return finding.severity == Severity::critical; }

// What --update did. A failure to reach Slurm does not hide the findings.
struct Outcome {
  std::vector<std::string> actions;
  std::string failure;
};

Outcome update_slurm(const SlurmClient& slurm, const CheckedNode& node, const Findings& findings,
                     bool may_drain) {
  Outcome outcome;
  try {
    const NodeUpdate update = plan_node_update(
        slurm.load_node(node.name), features_of(node.inventory, node.config), findings, may_drain);
    // A node leaves service before it loses a feature, and returns after it has them all again.
    if (!update.drain_reason.empty()) {
      slurm.set_state(node.name, update);
      outcome.actions.emplace_back("drained");
    }
    if (update.features_change) {
      slurm.set_features(node.name, update);
      outcome.actions.emplace_back("features updated");
    }
    if (update.resume) {
      slurm.set_state(node.name, update);
      outcome.actions.emplace_back("resumed");
    }
  } catch (const Error& error) {
    outcome.failure = error.what();
  }
  return outcome;
}

// A node whose slurmd is down is no reason to wait for a controller that may be down as well.
std::optional<Config> ask_for_controllers_config(const Site& site, Console& console) {
  if (!site.slurm || !lists_entry(site.setup.node_features_plugins, "fabric")) return std::nullopt;
  try {
    if (!slurmd_is_running(site.setup, site.node_name)) return std::nullopt;
    const std::string text = site.slurm->load_controllers_settings();
    if (!text.empty()) return parse_config(text, "the controller's settings", "");
  } catch (const Error& error) {
    console.note(std::string("the controller's settings are not compared: ") + error.what());
  }
  return std::nullopt;
}

void print_text(const std::string& node, const Findings& findings, const Outcome& outcome,
                Console& console) {
  for (const Finding& finding : findings) {
    const Tone tone = is_critical(finding) ? Tone::bad : Tone::warning;
    console.out += console.paint(tone, severity_name(finding)) + ": " + finding.cause +
                   "\n  cure: " + finding.cure + "\n";
  }
  if (findings.empty()) console.out += console.paint(Tone::good, "ok") + ": no findings\n";
  for (const std::string& action : outcome.actions) console.out += node + ": " + action + "\n";
}

}  // namespace

int check_command(const Options& options, Console& console) {
  const bool live = !options.has("sysroot");
  const bool update = options.has("update");
  if (options.has("drain") && !update) throw UsageError("--drain needs --update");
  if (update && !live) throw UsageError("--update reports this machine, so it takes no --sysroot");

  const Site site = find_site(options, kExitUnchecked);
  if (live && !site.slurm) {
    console.note("Slurm's configuration is not checked: " + site.why_no_slurm);
  }
  const SysDir root = open_sysroot(options);
  const Inventory inventory = probe(options, console);
  CheckedNode node = node_to_check(options, site, root, inventory);
  node.controller_config = ask_for_controllers_config(site, console);
  const Findings findings = all_findings(node, site, !update);

  Outcome outcome;
  if (update && site.slurm)
    outcome = update_slurm(*site.slurm, node, findings, options.has("drain"));
  int status = 0;
  if (!findings.empty()) status = is_critical(findings[0]) ? kExitCritical : kExitWarning;
  if (!outcome.failure.empty()) {
    console.note(outcome.failure);
    status = kExitUnchecked;
  }

  if (options.has("json")) {
    constexpr const char* kStatusNames[] = {"ok", "warning", "critical", "unknown"};
    console.out = check_json(node.name, kStatusNames[status], findings, outcome.actions);
  } else {
    print_text(node.name, findings, outcome, console);
  }
  return status;
}

}  // namespace fabric
