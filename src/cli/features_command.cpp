#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "os/text.h"
#include "report/features.h"

namespace fabric {

int features_command(const Options& options, Console& console) {
  if (options.has("conf") && options.has("json")) throw UsageError("choose --conf or --json");
  const Site site = find_site(options, kExitFailure);
  const Inventory inventory = probe(options, console);
  const Features features = features_of(inventory, site.config);
  const std::string list = join(features, ",");

  if (options.has("json")) {
    console.out = features_json(site.node_name, features);
  } else if (options.has("conf")) {
    console.out = "NodeName=" + site.node_name + (list.empty() ? "" : " Features=" + list) + "\n";
  } else {
    console.out = list + "\n";
  }
  return report_failures(inventory, console);
}

}  // namespace fabric
