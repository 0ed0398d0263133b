#include "cli/check_daemon.h"

#include <algorithm>
#include <map>

#include "families/imex.h"
#include "imex_daemon/daemon_config.h"
#include "os/network.h"
#include "os/text.h"
#include "report/checks.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

using Names = std::vector<std::string>;

struct Member {
  std::string written;
  std::string address;  // as written, where it does not resolve
  std::string node;     // Slurm's name for it, if that can be told
  bool is_this_host = false;
};

Member identify(const std::string& written, const CheckedNode& node, const NodeLines& slurm) {
  const Names addresses = node.live ? resolve_host(written) : Names();
  Member member = {.written = written, .address = addresses.empty() ? written : addresses[0]};
  member.node = slurm.node_known_as(written);
  if (member.node.empty() && !addresses.empty()) {
    const std::string name = name_of_address(member.address);
    member.node = slurm.node_known_as(name);
    if (member.node.empty()) member.node = name.substr(0, name.find('.'));
  }
  const auto is_local = [](const std::string& address) {
    return is_loopback(address) || source_address_for(address) == address;
  };
  member.is_this_host =
      member.node == node.name || written == node.name || std::ranges::any_of(addresses, is_local);
  return member;
}

// Empty if it is not known.
std::string cluster_of(const std::string& name, const Site& site) {
  try {
    return identity_in(site.slurm.value().load_node(name).available).cluster;
  } catch (const Error&) {
    return "";  // It may be no node of Slurm's.
  }
}

bool is_in_another_pool(const Member& member, const CheckedNode& node, const Site& site, bool ask) {
  const std::string& clique = node.inventory.imex.status.clique.id;
  const std::string own_cluster = clique.substr(0, clique.find('.'));
  const std::string their_cluster =
      ask && !own_cluster.empty() ? cluster_of(member.node, site) : "";
  const std::string own_line = node.config.domain_of(node.name);
  const std::string their_line = node.config.domain_of(member.node);
  if (their_line == kNoDomain || (!their_cluster.empty() && their_cluster == own_cluster))
    return false;
  if (!node.config.imex_auto_domains) return own_line != their_line;
  return !their_cluster.empty() && (own_line.empty() || own_line != their_line);
}

void check_member_list(const CheckedNode& node, const Site& site, const DaemonConfig& config,
                       bool ask, Findings& findings) {
  const auto written = read_members(node.root, config);
  if (!written || written->empty()) return;
  const NodeLines slurm(read_slurm_settings(node.conf_folder, "slurm.conf"));
  std::set<std::string> seen;
  Names repeated;
  Names foreign;
  bool has_this_node = false;
  bool all_told = true;
  for (const std::string& text : *written) {
    const Member member = identify(text, node, slurm);
    has_this_node = has_this_node || member.is_this_host;
    all_told = all_told && (node.live || !member.node.empty());
    const std::string shown =
        text + (member.node.empty() || member.node == text ? "" : " (" + member.node + ")");
    if (!seen.insert(member.node.empty() ? member.address : member.node).second) {
      repeated.push_back(shown);
    } else if (!member.is_this_host && !member.node.empty() &&
               is_in_another_pool(member, node, site, ask)) {
      foreign.push_back(shown);
    }
  }
  const auto add = [&](const char* id, const std::string& cause) {
    findings.push_back({.severity = Severity::warning,
                        .id = id,
                        .cause = printable(config.member_file + cause),
                        .cure = "replace it with the output of sfabric domains --nodes-config " +
                                node.name + ", and restart nvidia-imex between jobs"});
  };
  if (!has_this_node && all_told) add("imex-members-self", " leaves out this node");
  if (!repeated.empty()) add("imex-members-repeated", " repeats " + list_some(repeated));
  if (!foreign.empty())
    add("imex-members-foreign", " lists " + list_some(foreign) +
                                    " of another pool, whose jobs get the same channel numbers");
}

bool kernel_may_take(uint32_t port, const SysDir& root) {
  const auto ranges = [&](const char* file) {
    return root.text(std::string("proc/sys/net/ipv4/") + file).value_or("");
  };
  const std::string range = ranges("ip_local_port_range");
  const auto ends = split(range, " \t");
  const auto reserved =
      parse_cpu_list(ranges("ip_local_reserved_ports")).value_or(std::vector<uint32_t>());
  return ends.size() == 2 && port >= parse_number(ends[0]) && port <= parse_number(ends[1]) &&
         !std::ranges::binary_search(reserved, port);
}

void check_for_jobs(const CheckedNode& node, const DaemonConfig& config, Findings& findings) {
  if (!config.exists || config.commands_disabled) {
    findings.push_back(
        {.severity = Severity::error,
         .id = "imex-daemon-config",
         .cause = config.path + (config.exists ? " has IMEX_CMD_ENABLED=0" : " does not exist") +
                  ", so no job's daemon can become ready",
         .cure =
             "install nvidia-imex and set IMEX_CMD_ENABLED=1 there, or correct ImexDaemonConfig"});
  } else if (kernel_may_take(config.port, node.root)) {
    const std::string port = std::to_string(config.port);
    findings.push_back({.severity = Severity::warning,
                        .id = "imex-daemon-port",
                        .cause = "between jobs the kernel may give the IMEX daemon's port " + port +
                                 " to an outgoing connection",
                        .cure = "add " + port + " to net.ipv4.ip_local_reserved_ports"});
  }
}

}  // namespace

Findings check_daemon_files(const CheckedNode& node, const Site& site, bool ask_about_members) {
  Findings findings;
  if (!channel_major(node) || node.config.domain_of(node.name) == kNoDomain) return findings;
  try {
    const DaemonConfig config = read_daemon_config(node.root, node.config.imex_daemon_config);
    if (!node.config.imex_daemon_per_job) {
      check_member_list(node, site, config, ask_about_members && site.slurm, findings);
    } else if (node.live) {
      check_for_jobs(node, config, findings);
    }
  } catch (const Error& error) {
    findings.push_back(unreadable(printable(error.what())));
  }
  return findings;
}

}  // namespace fabric
