#include "cli/commands.h"

#include <algorithm>
#include <cstdint>

#include "families/family.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr OptionSpec kHelp{"help", "", "print this help"};
constexpr OptionSpec kJson{"json", "", "print JSON"};
constexpr OptionSpec kSysroot{
    "sysroot", "DIR", "read sys, proc, dev and etc/slurm below DIR; use no Slurm or other program"};
constexpr OptionSpec kNode{"node", "NAME", "the node's name in Slurm, if not this host's"};
constexpr OptionSpec kFabricConf{"fabric-conf", "FILE", "read FILE in place of fabric.conf"};

struct Command {
  std::string_view name;
  std::string_view operands;
  size_t most_operands;
  std::string summary;
  int (*run)(const Options&, Console&);
  std::vector<OptionSpec> options;
  bool for_people = true;
};

std::vector<Command> all_commands() {
  constexpr OptionSpec kConf{"conf", "", "print a line for slurm.conf"};
  constexpr OptionSpec kNoCores{"no-cores", "", "leave out Cores="};
  constexpr OptionSpec kUpdate{"update", "", "bring the node's features in Slurm up to date"};
  constexpr OptionSpec kDrain{"drain", "",
                              "with --update: drain on a critical finding, and resume"};
  constexpr OptionSpec kDryRun{"dry-run", "", "say what would be done, and change nothing"};
  constexpr OptionSpec kDomainLines{"conf", "", "print ImexDomain lines for fabric.conf"};
  constexpr OptionSpec kTopology{"topology", "", "print topology.conf for topology/block"};
  constexpr OptionSpec kMembers{"nodes-config", "NODE",
                                "print nodes_config.cfg for that node's domain"};
  constexpr OptionSpec kJob{"job", "ID", "only these jobs, such as 12, 10_2 or 11+1"};
  constexpr OptionSpec kUser{"user", "NAME", "only these users"};
  constexpr OptionSpec kChannel{"channel", "N", "only this channel"};
  constexpr OptionSpec kSince{"since", "TIME", "from this time, written as for sacct"};
  constexpr OptionSpec kUntil{"until", "TIME", "up to this time"};
  constexpr OptionSpec kOutput{"output", "FILE", "replace FILE at one stroke, and print nothing"};
  constexpr OptionSpec kNodelist{"nodelist", "NODES",
                                 "test these, and not the idle nodes of one clique"};
  constexpr OptionSpec kPartition{"partition", "NAME", "submit the jobs there"};
  constexpr OptionSpec kTimeout{"timeout", "SECONDS", "give up after this long, and not 120"};
  constexpr OptionSpec kHold{"hold", "", "be the batch script"};
  // clang-format off
  return {
      {"probe", "", 0, "show the node's fabric hardware",
       probe_command, {kJson, kSysroot, kHelp}},
      {"features", "", 0, "print the node's features",
       features_command, {kConf, kJson, kNode, kFabricConf, kSysroot, kHelp}},
      {"gres", " [NAME...]", SIZE_MAX, "print gres.conf lines for " + join(gres_names(), ", "),
       gres_command, {kNoCores, kJson, kNode, kFabricConf, kSysroot, kHelp}},
      {"topo", "", 0, "show each GPU with its nearest RDMA adapters",
       topo_command, {kJson, kNode, kFabricConf, kSysroot, kHelp}},
      {"check", "", 0, "look for faults; exit 0 (none), 1 (warning), 2 (critical) or 3 (unchecked)",
       check_command, {kUpdate, kDrain, kJson, kNode, kFabricConf, kSysroot, kHelp}},
      {"verify", " [-- SBATCH_OPTION...]", SIZE_MAX,
       "prove isolation and connectivity with real jobs; exit 0 (ok), 1 (incomplete) or 2 (failed)",
       verify_command, {kNodelist, kPartition, kTimeout, kJson, kHelp}},
      {"verify-agent", " NAME", 1, "do the work of sfabric verify; its jobs run this",
       verify_agent_command, {kHold, kHelp}, false},
      {"channels", "", 0, "list the jobs on this node and their IMEX channels",
       channels_command, {kJson, kHelp}},
      {"status", "", 0, "show the cluster's pools, the jobs in trouble and the unhealthy nodes",
       status_command, {kJob, kJson, kFabricConf, kHelp}},
      {"history", "", 0, "list the grants, releases and refusals of channels",
       history_command, {kJob, kUser, kChannel, kSince, kUntil, kJson, kFabricConf, kHelp}},
      {"metrics", "", 0, "print this controller's or node's metrics for Prometheus",
       metrics_command, {kOutput, kNode, kFabricConf, kSysroot, kHelp}},
      {"domains", "", 0, "show the NVLink domains that nodes report; exit 1 if the settings disagree",
       domains_command, {kDomainLines, kTopology, kMembers, kJson, kFabricConf, kHelp}},
      {"imex-daemon", " JOB", 1, "keep a job's IMEX daemon; its extern step runs this",
       imex_daemon_command, {kHelp}, false},
      {"capture", " [FILE]", 1, "archive the files that the probes read, for a bug report",
       capture_command, {kNode, kFabricConf, kSysroot, kHelp}},
      {"address", " [INTERFACE [ADDRESS]]", 2, "show or set InfiniBand hardware addresses",
       address_command, {kDryRun, kJson, kSysroot, kHelp}},
  };
  // clang-format on
}

std::string help_line(std::string term, size_t width, std::string_view text) {
  term.resize(std::max(width, term.size() + 1), ' ');
  return "  " + term + std::string(text) + "\n";
}

std::string general_help() {
  std::string text = "Usage: sfabric COMMAND [OPTION...]\n";
  text += "Shows and checks the fabric hardware of a Slurm cluster.\n\n";
  for (const Command& command : all_commands()) {
    if (command.for_people) text += help_line(std::string(command.name), 10, command.summary);
  }
  return text + "\nSee also sfabric COMMAND --help, sfabric --version and man sfabric.\n";
}

std::string command_help(const Command& command) {
  std::string summary(command.summary);
  summary[0] += 'A' - 'a';
  std::string text = "Usage: sfabric " + std::string(command.name) + " [OPTION...]" +
                     std::string(command.operands) + "\n" + summary + ".\n\n";
  for (const OptionSpec& option : command.options) {
    text += help_line("--" + std::string(option.name) + " " + std::string(option.value), 20,
                      option.help);
  }
  return text;
}

int run_command(const Command& command, const std::vector<std::string>& words, Console& console) {
  const bool is_check = command.run == check_command || command.run == verify_command;
  try {
    const Options options(words, command.options);
    if (options.has("help")) {
      console.out = command_help(command);
      return 0;
    }
    if (options.operands().size() > command.most_operands) {
      throw UsageError("unexpected argument " + quote(options.operands()[command.most_operands]));
    }
    return command.run(options, console);
  } catch (const UsageError& error) {
    console.note(error.what() + ("; see sfabric " + std::string(command.name) + " --help"));
    return is_check ? kExitUnchecked : kExitUsage;
  } catch (const std::exception& error) {
    console.note(error.what());
    return is_check ? kExitUnchecked : kExitFailure;
  }
}

}  // namespace

int run_sfabric(const std::vector<std::string>& words, Console& console) {
  if (words.empty()) {
    console.err = general_help();
    return kExitUsage;
  }
  const std::string& first = words[0];
  if (first == "--help" || first == "-h" || first == "help") {
    console.out = general_help();
    return 0;
  }
  if (first == "--version" || first == "-V") {
    console.out = "sfabric (" PACKAGE_NAME ") " PACKAGE_VERSION "\n";
    return 0;
  }
  for (const Command& command : all_commands()) {
    if (command.name == first)
      return run_command(command, {words.begin() + 1, words.end()}, console);
  }
  console.note((first.starts_with('-') ? "the command comes before " : "unknown command ") +
               quote(first) + "; see sfabric --help");
  return kExitUsage;
}

}  // namespace fabric
