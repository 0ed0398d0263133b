#include "config/node_choice.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {
namespace {

// The parts between the commas and blanks that are outside brackets.
std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> parts(1);
  bool in_brackets = false;
  for (const char c : text) {
    if (c == '[' || c == ']') in_brackets = c == '[';
    if (!in_brackets && (c == ',' || is_space(c))) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  std::erase(parts, "");
  return parts;
}

std::optional<std::vector<std::string>> members_of(const std::string& name,
                                                   const NodeLines& slurm) {
  constexpr std::string_view kFeature = "feature{";
  if (!name.starts_with(kFeature) || !name.ends_with('}')) return slurm.node_set(name);
  return slurm.with_feature(name.substr(kFeature.size(), name.size() - kFeature.size() - 1));
}

}  // namespace

NodeChoice read_node_choice(const Value& value, const std::string& place, const NodeLines& slurm,
                            std::vector<std::string>& warnings) {
  std::vector<std::string> lists;
  bool names_a_set = false;
  for (const std::string& part : split_list(value.text())) {
    const auto members = members_of(part, slurm);
    if (!members) {
      lists.push_back(part);
      continue;
    }
    names_a_set = true;
    lists.insert(lists.end(), members->begin(), members->end());
    if (members->empty())
      warnings.push_back(place + ": no NodeName line of slurm.conf is in " + part);
  }

  NodeChoice choice = {.place = place};
  choice.all = std::ranges::any_of(
      lists, [](const std::string& list) { return equals_ignoring_case(list, "ALL"); });
  if (choice.all || (names_a_set && lists.empty())) return choice;
  choice.listed = value.hosts(join(lists, ","));
  if (!slurm.is_complete()) return choice;
  std::string unknown;
  choice.listed.for_each([&](const std::string& node) {
    if (unknown.empty() && !slurm.has_node(node)) unknown = node;
  });
  if (!unknown.empty())
    warnings.push_back(place + ": Slurm has no node " + unknown + ", nor a NodeSet of that name");
  return choice;
}

}  // namespace fabric
