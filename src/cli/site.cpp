#include "cli/site.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "api/setup.h"
#include "cli/captured_settings.h"
#include "cli/commands.h"
#include "config/load.h"
#include "config/node_settings.h"
#include "families/probe.h"
#include "os/network.h"
#include "os/text.h"

namespace fabric {
namespace {

// Given no file, libslurm would search the DNS for a controller, or wait a minute and exit.
std::string find_slurm_conf() {
  if (std::string named = from_c(getenv("SLURM_CONF")); !named.empty()) return named;
  for (const char* path :
       {FABRIC_SYSCONFDIR "/slurm/slurm.conf", FABRIC_SYSCONFDIR "/slurm.conf",
        "/etc/slurm/slurm.conf", "/usr/local/etc/slurm.conf", "/run/slurm/conf/slurm.conf"}) {
    if (access(path, F_OK) == 0 || errno != ENOENT) return path;
  }
  return "";
}

// Under slurmd -F, -N or -Z, slurm.conf does not tell it.
std::string name_that_slurmd_has() {
  try {
    return load_settings().value_or(NodeSettings()).node_name;
  } catch (const Error&) {
    return "";  // sfabric check reports that.
  }
}

// A sysroot's own settings stand unless the user names others.
ConfFolder choose_folder(const Options& options, const std::string& slurm_conf) {
  const auto sysroot = options.value("sysroot");
  if (sysroot && from_c(getenv("SLURM_CONF")).empty() &&
      open_sysroot(options).dir(kCapturedFolder)) {
    return {.path = kCapturedFolder, .sysroot = *sysroot};
  }
  return {.path = slurm_conf.empty() ? "/etc/slurm" : folder_of(slurm_conf)};
}

SlurmSetup setup_from_files(const ConfFolder& folder) {
  SlurmSetup setup = read_slurm_setup(folder);
  if (!folder.sysroot.empty()) add_captured_facts(setup);
  return setup;
}

std::string find_node_name(const Options& options, const Site& site) {
  std::string name = options.value("node").value_or(from_c(getenv("SLURMD_NODENAME")));
  if (name.empty() && site.slurm) name = name_that_slurmd_has();
  if (name.empty()) name = site.setup.node_name;
  if (name.empty()) {
    name = host_name();
    name.resize(std::min(name.find('.'), name.size()));
  }
  if (!is_plain_name(name)) {
    throw Error(quote(name) + " is not the name of one node; give one with --node");
  }
  return name;
}

void connect_slurm(Site& site, const std::string& slurm_conf, bool required, int fatal_status) {
  try {
    if (slurm_conf.empty() && !required) throw Error("there is no slurm.conf; set SLURM_CONF");
    if (!slurm_conf.empty()) check_call(access(slurm_conf.c_str(), R_OK), "read ", slurm_conf);
    site.slurm.emplace(slurm_conf, fatal_status);
  } catch (const Error& error) {
    if (required) throw;
    site.why_no_slurm = error.what();
  }
}

Inventory with_caveats(Inventory inventory, Console& console) {
  const auto& devices = inventory.rdma.devices;
  if (std::any_of(devices.begin(), devices.end(), [](auto& d) { return d.role_unchecked; })) {
    console.note(
        "only root can tell an NVSwitch bridge from an adapter; any here count as adapters");
  }
  return inventory;
}

}  // namespace

SlurmClient require_slurm() {
  Site site;
  connect_slurm(site, find_slurm_conf(), true, kExitFailure);
  return site.slurm.value();
}

Site find_site(const Options& options, int fatal_status) {
  Site site;
  const std::string slurm_conf = find_slurm_conf();
  if (!options.has("sysroot")) connect_slurm(site, slurm_conf, options.has("update"), fatal_status);

  site.setup =
      site.slurm ? site.slurm->setup() : setup_from_files(choose_folder(options, slurm_conf));
  const auto fabric_conf = options.value("fabric-conf");
  site.config =
      fabric_conf ? load_config_file(*fabric_conf, site.setup.folder()) : load_config(site.setup);
  site.node_name = find_node_name(options, site);
  return site;
}

SysDir open_sysroot(const Options& options, Recording* recording) {
  return SysDir::open_root(options.value("sysroot").value_or("/"), recording);
}

Inventory probe(const Options& options, Console& console) {
  if (options.has("sysroot")) return probe_without_programs(options, console);
  return with_caveats(probe_this_node(), console);
}

Inventory probe_without_programs(const Options& options, Console& console) {
  return with_caveats(probe_files(open_sysroot(options)), console);
}

int report_failures(const Inventory& inventory, Console& console) {
  for (const std::string& failure : inventory.failures) console.note(failure);
  if (inventory.failures.empty()) return 0;
  console.note("so the output may be incomplete");
  return kExitFailure;
}

}  // namespace fabric
