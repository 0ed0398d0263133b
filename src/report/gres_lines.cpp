#include "report/gres_lines.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {
namespace {

// Slurm refuses a file that two File= lines name, but MultipleFiles= lines may repeat. Those need
// two names, which may be the same.
std::string files_setting(const Unit& unit) {
  std::vector<std::string> files = files_of(unit);
  if (files.size() == 1 && unit.shares == 1) return "File=" + files[0];
  if (files.size() == 1) files.push_back(files[0]);
  return "MultipleFiles=" + join(files, ",");
}

}  // namespace

std::vector<std::string> files_of(const Unit& unit) {
  std::vector<std::string> files(unit.nodes.size());
  std::transform(unit.nodes.begin(), unit.nodes.end(), files.begin(),
                 [](const DeviceNode& node) { return node.path; });
  return files;
}

std::string gres_value(const std::vector<GresEntry>& entries) {
  std::vector<std::string> kinds;
  std::map<std::string, uint64_t> counts;
  for (const GresEntry& entry : entries) {
    const std::string kind = entry.gres + ":" + entry.unit.type;
    if (!counts.contains(kind)) kinds.push_back(kind);
    counts[kind] += entry.unit.shares;
  }
  for (std::string& kind : kinds) kind += ":" + std::to_string(counts[kind]);
  return join(kinds, ",");
}

std::string gres_conf_text(const std::string& node_name, const std::vector<GresEntry>& entries) {
  if (entries.empty()) return "";
  std::string text = "# slurm.conf: NodeName=" + node_name + " Gres=" + gres_value(entries) + "\n";
  for (const auto& [gres, unit, cores] : entries) {
    text += "# " + printable(unit.name);
    text += unit.pci.address.empty() ? "\n" : " at " + unit.pci.address + "\n";
    const std::string line = "NodeName=" + node_name + " Name=" + gres + " Type=" + unit.type +
                             " " + files_setting(unit) + (cores.empty() ? "" : " Cores=" + cores) +
                             "\n";
    for (uint32_t share = 0; share < unit.shares; ++share) text += line;
  }
  return text;
}

}  // namespace fabric
