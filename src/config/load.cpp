#include "config/load.h"

#include "os/error.h"
#include "os/file.h"
#include "syntax/values.h"

namespace fabric {
namespace {

constexpr size_t kLargestFile = 16 << 20;

// SwitchParameters are another plugin's business if one is selected.
std::string own_parameters(const SlurmSetup& slurm) {
  const bool foreign =
      !slurm.switch_selected() && !slurm.switch_type.empty() && slurm.switch_type != "switch/none";
  return foreign ? "" : slurm.switch_parameters;
}

}  // namespace

Config load_config(const SlurmSetup& slurm) {
  const std::string parameters = own_parameters(slurm);
  const ConfigLine line = parse_parameters(parameters, std::string(kParametersPlace));
  const auto named = find_value(line, "fabric_conf");
  if (named && !named->text().starts_with('/')) named->reject("an absolute path");

  const std::string path = named ? std::string(named->text()) : slurm.conf_dir + "/fabric.conf";
  const auto text = read_file(path, kLargestFile);
  if (!text && named) {
    throw Error(line.place + ": fabric_conf names " + path +
                ", which does not exist; create it on this host or correct the path");
  }
  return parse_config(text.value_or(""), text ? path : "", parameters);
}

Config load_config_file(const std::string& path) {
  const auto text = read_file(path, kLargestFile);
  if (!text) throw Error(path + " does not exist; create it or correct the path");
  return parse_config(*text, path, "");
}

}  // namespace fabric
