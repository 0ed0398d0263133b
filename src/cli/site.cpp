#include "cli/site.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "api/setup.h"
#include "cli/commands.h"
#include "config/load.h"
#include "families/probe.h"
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

std::string folder_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, slash);
}

std::string find_node_name(const Options& options, const Site& site) {
  std::string name = options.value("node").value_or(from_c(getenv("SLURMD_NODENAME")));
  if (name.empty() && site.slurm) name = site.slurm->setup().node_name;
  if (name.empty()) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    name = host;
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

Site find_site(const Options& options, int fatal_status) {
  Site site;
  const std::string slurm_conf = find_slurm_conf();
  if (!options.has("sysroot")) connect_slurm(site, slurm_conf, options.has("update"), fatal_status);

  SlurmSetup setup{.conf_dir = slurm_conf.empty() ? "/etc/slurm" : folder_of(slurm_conf)};
  if (site.slurm) setup = site.slurm->setup();
  const auto fabric_conf = options.value("fabric-conf");
  site.config = fabric_conf ? load_config_file(*fabric_conf) : load_config(setup);
  site.conf_dir = setup.conf_dir;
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
