#include "imex_daemon/daemon_config.h"

#include <algorithm>

#include "families/site_files.h"
#include "inventory/values.h"
#include "os/error.h"
#include "os/network.h"
#include "os/text.h"

namespace fabric {

DaemonConfig read_daemon_config(const SysDir& root, const std::string& path) {
  const auto setting = [&](const char* name, const char* otherwise) {
    const std::string value = site_setting(root, path.substr(1), name).value_or("");
    return value.empty() ? otherwise : value;
  };
  return {.path = path,
          .exists = root.status(path.substr(1)).has_value(),
          .member_file = setting("IMEX_NODE_CONFIG_FILE", "/etc/nvidia-imex/nodes_config.cfg"),
          .log_file = setting("LOG_FILE_NAME", "/var/log/nvidia-imex.log"),
          .port = parse_number(setting("SERVER_PORT", "50000")).value_or(0),
          .commands_disabled = setting("IMEX_CMD_ENABLED", "") == "0"};
}

std::optional<std::vector<std::string>> read_members(const SysDir& root,
                                                     const DaemonConfig& config) {
  const auto text = root.content(config.member_file, 1 << 20);
  if (!text) return std::nullopt;
  std::vector<std::string> members;
  for (const std::string_view line : split(*text, "\n")) {
    const std::string_view member = trim(line.substr(0, line.find('#')));
    if (!member.empty()) members.emplace_back(member);
  }
  return members;
}

std::string member_list(const std::vector<std::string>& node_addresses, std::optional<size_t> own) {
  std::vector<std::string> addresses;
  for (const std::string& name : node_addresses) {
    const std::vector<std::string> found = resolve_host(name);
    if (found.empty())
      throw Error("the address " + quote(name) + " does not resolve; correct that node's NodeAddr");
    addresses.push_back(found.front());
  }
  // Many systems give their own name a loopback address, which no peer could use.
  const auto peer = std::ranges::find_if_not(addresses, is_loopback);
  if (own && is_loopback(addresses[*own]) && peer != addresses.end())
    addresses[*own] = source_address_for(*peer);
  return join(addresses, "\n") + "\n";
}

}  // namespace fabric
