#include "slurm_files/node_lines.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {

NodeLines::NodeLines(const std::vector<ConfigLine>& slurm_conf)
    : dynamic_(!setting_of(slurm_conf, "MaxNodeCount").empty()) {
  std::vector<Setting> defaults;
  for (ConfigLine line : slurm_conf) {
    const Setting first = line.settings.front();
    if (equals_ignoring_case(first.key, "NodeSet")) sets_.push_back(line);
    if (!equals_ignoring_case(first.key, "NodeName")) continue;
    line.settings.insert(line.settings.end(), defaults.begin(), defaults.end());
    if (equals_ignoring_case(first.value, "DEFAULT")) {
      defaults = std::move(line.settings);
      continue;
    }
    try {
      lines_.push_back({.nodes = HostList(first.value), .settings = std::move(line)});
      lines_.back().nodes.for_each([&](const std::string& name) { names_.insert(name); });
    } catch (const Error&) {
      dynamic_ = true;  // There are nodes whose names we cannot tell.
    }
  }
}

const ConfigLine* NodeLines::line_of(std::string_view node) const {
  for (const Line& line : lines_) {
    if (line.nodes.contains(node)) return &line.settings;
  }
  return nullptr;
}

std::string NodeLines::node_known_as(const std::string& text) const {
  if (has_node(text)) return text;
  for (const Line& line : lines_) {
    for (const char* key : {"NodeAddr", "NodeHostname"}) {
      const HostList others(setting_of(line.settings, key));
      if (others.size() != line.nodes.size() || !others.contains(text)) continue;
      const std::vector<std::string> names = others.names();
      return line.nodes.names()[std::ranges::find(names, text) - names.begin()];
    }
  }
  return "";
}

std::optional<std::vector<std::string>> NodeLines::node_set(std::string_view name) const {
  for (const ConfigLine& set : sets_) {
    if (setting_of(set, "NodeSet") != name) continue;
    std::vector<std::string> lists = with_feature(setting_of(set, "Feature"));
    if (std::string nodes = setting_of(set, "Nodes"); !nodes.empty())
      lists.push_back(std::move(nodes));
    return lists;
  }
  return std::nullopt;
}

std::vector<std::string> NodeLines::with_feature(std::string_view feature) const {
  std::vector<std::string> lists;
  for (const Line& line : lines_) {
    const auto is_list = [](const Setting& s) {
      return equals_ignoring_case(s.key, "Feature") || equals_ignoring_case(s.key, "Features");
    };
    const auto list = std::ranges::find_if(line.settings.settings, is_list);
    if (list == line.settings.settings.end()) continue;
    if (std::ranges::count(split(list->value, ","), feature) > 0) {
      lists.push_back(setting_of(line.settings, "NodeName"));
    }
  }
  return lists;
}

CoreLayout core_layout_of(const ConfigLine& node_line) {
  const auto number = [&](const char* key, uint64_t otherwise) {
    const uint64_t value = parse_unsigned(setting_of(node_line, key)).value_or(0);
    return value != 0 && value <= UINT16_MAX ? value : otherwise;
  };
  const uint64_t boards = number("Boards", 1);
  const uint64_t cores = number("CoresPerSocket", 1);
  const uint64_t cpus = number("CPUs", number("Procs", 0));
  const uint64_t cpus_per_socket = cores * number("ThreadsPerCore", 1);
  uint64_t sockets = boards * number("SocketsPerBoard", 0);
  if (sockets == 0) sockets = number("Sockets", 0);
  if (sockets == 0)
    sockets = cpus != 0 && cpus % cpus_per_socket == 0 ? cpus / cpus_per_socket : boards;
  return {.sockets = sockets, .cores_per_socket = cores};
}

}  // namespace fabric
