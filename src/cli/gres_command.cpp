#include <algorithm>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "os/text.h"
#include "report/gres_lines.h"
#include "slurm_files/gres_conf.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

// In the order of gres_names(), however they were asked for.
std::vector<std::string> wanted_names(const std::vector<std::string>& asked) {
  std::vector<std::string> names = gres_names();
  for (const std::string& name : asked) {
    if (std::count(names.begin(), names.end(), name) == 0) {
      throw UsageError(quote(name) + " is not one of " + join(names, ", "));
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return !asked.empty() && std::count(asked.begin(), asked.end(), name) == 0;
  });
  return names;
}

Sockets find_sockets(const Options& options, const Site& site) {
  if (options.has("no-cores")) return {};
  return sockets_as_slurm_has_them(open_sysroot(options),
                                   read_slurm_settings(site.setup.folder(), "slurm.conf"),
                                   site.node_name);
}

void note_left_out(const GresConfig& settings, const Inventory& inventory,
                   const std::set<std::string>& withheld, Console& console) {
  const Family& family = family_of_gres(settings.name);
  std::vector<LeftOut> all;
  if (family.left_out != nullptr) all = family.left_out(inventory, settings);
  for (const std::string& path : withheld)
    all.push_back({.name = path, .reason = "gres/gpu owns it"});
  for (const auto& [name, reason] : all) console.note(name + " is not offered: " + reason);
}

}  // namespace

int gres_command(const Options& options, Console& console) {
  const std::vector<std::string> names = wanted_names(options.operands());
  const Site site = find_site(options, kExitFailure);
  const Inventory inventory = probe_without_programs(options, console);
  const Sockets sockets = find_sockets(options, site);
  const GresConf conf = read_gres_conf(site.setup.folder(), site.node_name);

  std::vector<GresEntry> entries;
  for (const std::string& gres : names) {
    const GresConfig settings = site.config.gres_settings(gres);
    const auto withheld = nodes_of_gres_gpu(family_of_gres(gres), inventory, conf);
    for (const Unit& unit : units_of(settings, inventory, withheld)) {
      entries.push_back(
          {.gres = gres, .unit = unit, .cores = sockets.cores_near(unit.pci.local_cpus)});
    }
    note_left_out(settings, inventory, withheld, console);
  }
  if (options.has("json")) {
    console.out = gres_json(site.node_name, entries);
  } else {
    console.out = gres_conf_text(site.node_name, entries);
  }
  return report_failures(inventory, console);
}

}  // namespace fabric
