#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "os/text.h"
#include "report/features.h"

namespace fabric {

int features_command(const Options& options, Console& console) {
  if (options.has("conf") && options.has("json")) throw UsageError("choose --conf or --json");
  const Site site = find_site(options, kExitFailure);
  const Features features = features_of(probe(options, console), site.config);
  const std::string list = join(features, ",");

  if (options.has("json")) {
    Json json(console.out);
    json.document([&] {
      json.field("node", site.node_name);
      json.key("features").values(features);
    });
  } else if (options.has("conf")) {
    console.out = "NodeName=" + site.node_name + (list.empty() ? "" : " Features=" + list) + "\n";
  } else {
    console.out = list + "\n";
  }
  return 0;
}

}  // namespace fabric
