// The input is SwitchParameters on its first line, and then fabric.conf.
#include "config/config.h"

#include "channels/domain_map.h"
#include "fuzz.h"
#include "os/error.h"
#include "os/text.h"
#include "syntax/lines.h"

namespace fabric::fuzz {
namespace {

// The reader visits every node, and a million of them would take the fuzzer seconds.
bool names_many_nodes(std::string_view file) {
  uint64_t names = 0;
  try {
    for_each_logical_line(file, [&](size_t, std::string_view line) {
      for (const Setting& setting : parse_line(line, "").settings) {
        if (equals_ignoring_case(setting.key, "Nodes")) names += HostList(setting.value).size();
      }
    });
  } catch (const Error&) {
    // The reader stops here too.
  }
  return names > 500;
}

void check_domains(const Config& config) {
  if (config.imex_auto_domains) return;
  const DomainMap map(config);
  const auto described = map.describe();
  for (const DomainConfig& domain : config.domains) {
    domain.nodes.listed.for_each([&](const std::string& node) {
      require(config.domain_of(node) == domain.name, "a node is in one domain");
      const Placement placement = map.place(node);
      require(domain.name == kNoDomain
                  ? placement.domains.empty() && placement.nodes_without_channel == node
                  : placement.domains.size() == 1 &&
                        described[placement.domains[0]].name == domain.name,
              "the controller puts a node in the domain that lists it");
    });
  }
}

}  // namespace

void config(std::string_view input) {
  const std::string_view parameters = take_until('\n', input);
  if (names_many_nodes(input)) return;
  const Config config = parse_config(input, "fabric.conf", parameters);

  require(config.imex_channel_count >= 2 && config.imex_channel_count <= kLargestChannelCount,
          "the pool has a channel, and none that the driver cannot have");
  require(config.imex_max_channels_per_job >= 1, "a job may have a channel");
  for (const GresConfig& gres : config.gres) {
    require(gres.shares >= 1, "a device has a share");
    require(gres.alias.empty() || has_only(gres.alias, ""), "an alias is a plain file name");
  }
  for (const std::string& feature : config.expected_features("n1")) {
    require(has_only(feature, "-_."), "a feature is a plain name");
  }
  check_domains(config);
}

}  // namespace fabric::fuzz
