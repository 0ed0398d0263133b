#include "cli/captured_settings.h"

#include "config/describe.h"
#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

// Version 1 had no settings, and so no such file.
constexpr const char* kFactsFile = "capture.conf";
constexpr uint64_t kVersion = 2;

// `keys` is a list with commas. A partition's Nodes= is no concern of ours.
std::string reduced(const ConfFolder& folder, const std::string& name, std::string_view keys) {
  std::string text;
  for (ConfigLine& line : read_slurm_settings(folder, name)) {
    const auto unread = [&](const Setting& setting) { return !lists_entry(keys, setting.key); };
    if (equals_ignoring_case(line.settings.front().key, "PartitionName")) continue;
    std::erase_if(line.settings, unread);
    if (!line.settings.empty()) text += format_slurm_line(line.settings);
  }
  return text;
}

}  // namespace

void record_settings(const Site& site, Recording& recording) {
  const ConfFolder folder = site.setup.folder();
  const auto add = [&](const std::string& name, const std::string& text) {
    recording[kCapturedFolder + ("/" + name)] = {.kind = RecordedEntry::Kind::file,
                                                 .content = text};
  };
  // The captured fabric.conf has the effect of SwitchParameters.
  SlurmSetup setup = site.setup;
  setup.switch_parameters = setup.plugstack = "";
  add("slurm.conf",
      setup_lines(setup) +
          reduced(folder, "slurm.conf",
                  "SlurmdParameters,MaxNodeCount,NodeName,Boards,SocketsPerBoard,Sockets,"
                  "CoresPerSocket,"
                  "ThreadsPerCore,CPUs,Procs,Parameters,Feature,Features,NodeSet,Nodes"));
  add("gres.conf",
      reduced(folder, "gres.conf", "NodeName,AutoDetect,Name,Type,File,Files,MultipleFiles,Cores"));
  add("cgroup.conf", reduced(folder, "cgroup.conf",
                             "CgroupPlugin,CgroupMountpoint,ConstrainCores,ConstrainDevices,"
                             "ConstrainRAMSpace,ConstrainSwapSpace"));
  add("fabric.conf", join(describe(site.config), "\n") + "\n");
  if (loads_spank_plugin(site.setup)) add("plugstack.conf", "required spank_fabric.so\n");
  if (makes_user_namespaces(site.setup)) add("namespace.yaml", "clone_ns_flags: [CLONE_NEWUSER]\n");
  add(kFactsFile, "Version=" + std::to_string(kVersion) + "\nNodeName=" + site.node_name +
                      "\nSlurmRelease=" + std::to_string(setup.release) + "\n");
}

void add_captured_facts(SlurmSetup& setup) {
  const std::vector<ConfigLine> facts = read_slurm_settings(setup.folder(), kFactsFile);
  if (parse_unsigned(setting_of(facts, "Version")) > kVersion) {
    throw Error("the capture has format " + setting_of(facts, "Version") +
                "; upgrade slurm-fabric to read it");
  }
  setup.node_name = setting_of(facts, "NodeName");
  setup.release = parse_unsigned(setting_of(facts, "SlurmRelease")).value_or(0);
}

}  // namespace fabric
