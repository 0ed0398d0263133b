#include "slurm_files/slurm_setup.h"

#include <algorithm>

#include "os/file.h"
#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

struct Key {
  const char* name;
  std::string SlurmSetup::*value;
};

constexpr Key kKeys[] = {
    {"SwitchType", &SlurmSetup::switch_type},
    {"SwitchParameters", &SlurmSetup::switch_parameters},
    {"PlugStackConfig", &SlurmSetup::plugstack},
    {"NodeFeaturesPlugins", &SlurmSetup::node_features_plugins},
    {"GresTypes", &SlurmSetup::gres_types},
    {"ProctrackType", &SlurmSetup::proctrack_type},
    {"TaskPlugin", &SlurmSetup::task_plugins},
    {"NamespaceType", &SlurmSetup::namespace_type},
};

}  // namespace

bool loads_spank_plugin(const SlurmSetup& slurm) {
  return std::ranges::any_of(read_spank_plugins(slurm.folder(), slurm.plugstack_name()),
                             [](const std::string& path) {
                               return path.substr(path.rfind('/') + 1) == "spank_fabric.so";
                             });
}

bool makes_user_namespaces(const SlurmSetup& slurm) {
  const std::string text = to_lower(slurm.folder().read("namespace.yaml").value_or(""));
  return std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
    return line.substr(0, line.find('#')).find("clone_newuser") != line.npos;
  });
}

bool slurmd_is_running(const SlurmSetup& slurm, const std::string& node) {
  std::string path = slurm.slurmd_pid_file;
  for (const char* pattern : {"%n", "%h"}) {
    if (const size_t at = path.find(pattern); at != path.npos) path.replace(at, 2, node);
  }
  return !path.empty() && is_locked(path);
}

SlurmSetup read_slurm_setup(const ConfFolder& folder) {
  const std::vector<ConfigLine> lines = read_slurm_settings(folder, "slurm.conf");
  SlurmSetup slurm = {.conf_dir = folder.path,
                      .sysroot = folder.sysroot,
                      .prolog_contain = lists_entry(setting_of(lines, "PrologFlags"), "Contain")};
  for (const Key& key : kKeys) slurm.*key.value = setting_of(lines, key.name);
  return slurm;
}

std::string setup_lines(const SlurmSetup& slurm) {
  std::string text = slurm.prolog_contain ? "PrologFlags=Contain\n" : "";
  for (const Key& key : kKeys) {
    const std::string& value = slurm.*key.value;
    if (!value.empty()) text += format_slurm_line({{.key = key.name, .value = value}});
  }
  return text;
}

}  // namespace fabric
