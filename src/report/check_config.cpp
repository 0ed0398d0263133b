// fabric.conf beside slurm.conf, and beside the controller's.
#include <algorithm>

#include "config/describe.h"
#include "os/text.h"
#include "report/checks.h"

namespace fabric {
namespace {

std::vector<std::string> without(std::vector<std::string> lines,
                                 const std::vector<std::string>& others) {
  std::erase_if(lines,
                [&](const std::string& line) { return std::ranges::count(others, line) > 0; });
  return lines;
}

void compare_with_controller(const CheckedNode& node, const Config& controller,
                             Findings& findings) {
  const std::vector<std::string> ours = describe_for_node(node.config, node.name);
  const std::vector<std::string> theirs = describe_for_node(controller, node.name);
  std::vector<std::string> sides;
  if (const auto only = without(ours, theirs); !only.empty())
    sides.push_back("only it has " + list_some(only));
  if (const auto only = without(theirs, ours); !only.empty())
    sides.push_back("only the controller has " + list_some(only));
  if (sides.empty()) return;
  findings.push_back(
      {.severity = Severity::warning,
       .id = "config-differs",
       .cause = "this node's settings differ from the controller's: " + join(sides, ", and "),
       .cure = "give both the same fabric.conf, and run scontrol reconfigure"});
}

}  // namespace

void check_config(const CheckedNode& node, Findings& findings) {
  for (const std::string& warning : node.config.warnings) {
    findings.push_back({.severity = Severity::warning,
                        .id = "config-unknown-node",
                        .cause = warning,
                        .cure = "correct Nodes= on that line"});
  }
  if (node.controller_config) compare_with_controller(node, *node.controller_config, findings);
}

}  // namespace fabric
