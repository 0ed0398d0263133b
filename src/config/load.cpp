#include "config/load.h"

#include "os/error.h"
#include "os/file.h"
#include "slurm_files/reader.h"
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

Config parse_beside(const ConfFolder& slurm_folder, const ConfFolder& own_folder,
                    std::string_view text, const std::string& path, std::string_view parameters) {
  return parse_config(
      text, path, parameters,
      {.read_included =
           [&](const std::string& name) { return own_folder.read(name, kLargestFile); },
       .read_slurm_conf = [&] { return read_slurm_settings(slurm_folder, "slurm.conf"); }});
}

}  // namespace

Config load_config(const SlurmSetup& slurm) {
  const std::string parameters = own_parameters(slurm);
  const ConfigLine line = parse_parameters(parameters, std::string(kParametersPlace));
  const auto named = find_value(line, "fabric_conf");
  if (named && !named->text().starts_with('/')) named->reject("an absolute path");

  const std::string path = named ? std::string(named->text()) : slurm.conf_dir + "/fabric.conf";
  const ConfFolder folder = {.path = folder_of(path), .sysroot = slurm.sysroot};
  const auto text = folder.read(path.substr(path.rfind('/') + 1), kLargestFile);
  if (!text && named) {
    throw Error(line.place + ": fabric_conf names " + path +
                ", which does not exist; create it on this host or correct the path");
  }
  return parse_beside(slurm.folder(), folder, text.value_or(""), text ? path : "", parameters);
}

Config load_config_file(const std::string& path, const ConfFolder& slurm_folder) {
  const auto text = read_file(path, kLargestFile);
  if (!text) throw Error(path + " does not exist; create it or correct the path");
  return parse_beside(slurm_folder, {.path = folder_of(path)}, *text, path, "");
}

}  // namespace fabric
