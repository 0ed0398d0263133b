#include "report/startup.h"

#include "os/log.h"
#include "report/findings.h"

namespace fabric {

void log_startup_findings(const Config& config, const SlurmSetup& slurm) {
  const std::shared_ptr<const Inventory> inventory = shared_inventory();
  const SysDir root = SysDir::open_root();
  for (const Finding& finding :
       check_node({slurm.node_name, *inventory, config, root, slurm.conf_dir, true, slurm})) {
    log(finding.severity == Severity::warning ? LogLevel::warning : LogLevel::error,
        finding.cause + "; " + finding.cure);
  }
}

}  // namespace fabric
