#include <map>

#include "os/text.h"
#include "report/checks.h"
#include "report/gres_lines.h"
#include "slurm_files/gres_conf.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

using Records = std::vector<const GresRecord*>;

// Empty if the unit's records are right. Type and Cores= are the administrator's to leave out.
std::string compare(const Unit& unit, const Records& records) {
  if (records.empty()) return unit.name + " is not listed";
  const std::vector<std::string> files = files_of(unit);
  const std::set<std::string> wanted(files.begin(), files.end());
  for (const GresRecord* record : records) {
    if (std::set<std::string>(record->files.begin(), record->files.end()) != wanted) {
      return unit.name + " has the files " + join(files, ",") + ", not " + join(record->files, ",");
    }
    if (!record->type.empty() && !equals_ignoring_case(record->type, unit.type)) {
      return unit.name + " has the type " + unit.type + ", not " + record->type;
    }
  }
  if (records.size() == unit.shares) return "";
  return unit.name + " is listed " + std::to_string(records.size()) + " times, not " +
         std::to_string(unit.shares);
}

std::vector<std::string> differences(const std::vector<Unit>& units,
                                     std::map<std::string, Records> by_first_file) {
  std::vector<std::string> found;
  for (const Unit& unit : units) {
    std::string difference = compare(unit, by_first_file[unit.nodes[0].path]);
    if (!difference.empty()) found.push_back(std::move(difference));
    by_first_file.erase(unit.nodes[0].path);
  }
  for (const auto& [file, records] : by_first_file) {
    found.push_back(file + " is gone, or is not for this GRES to give out");
  }
  return found;
}

}  // namespace

void check_gres_conf(const CheckedNode& node, Findings& findings) {
  const GresConf conf = read_gres_conf(node.conf_folder, node.name);
  for (const std::string& gres : gres_names()) {
    std::map<std::string, Records> by_first_file;
    for (const GresRecord& record : conf.records) {
      if (record.name == gres) by_first_file[record.files[0]].push_back(&record);
    }
    if (by_first_file.empty()) continue;  // this node does not schedule it

    if (node.slurm && !lists_entry(node.slurm->gres_types, gres)) {
      findings.push_back(
          {.severity = Severity::warning,
           .id = "slurm-gres-type",
           .cause = "gres.conf has " + gres + " lines but GresTypes does not list " + gres,
           .cure = "add it to GresTypes in slurm.conf"});
    }
    const auto withheld = nodes_of_gres_gpu(family_of_gres(gres), node.inventory, conf);
    const auto found =
        differences(units_of(node.config.gres_settings(gres), node.inventory, withheld),
                    std::move(by_first_file));
    if (found.empty()) continue;
    findings.push_back(
        {.severity = Severity::warning,
         .id = "gres-conf-stale",
         .cause = "gres.conf no longer matches the hardware: " + list_some(found, "; "),
         .cure = "repair the node, or replace its " + gres +
                 " lines with the output of sfabric gres " + gres});
  }
}

}  // namespace fabric
