#include "imex_daemon/control.h"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "inventory/imex_tools.h"
#include "os/error.h"
#include "os/subprocess.h"
#include "os/text.h"

namespace fabric {
namespace {

ProgramResult control(const DaemonConfig& config, std::vector<std::string> options) {
  options.insert(options.begin(), {"nvidia-imex-ctl", "-c", config.path});
  return run_programs({options}, kToolTimeout)[0];
}

}  // namespace

DaemonState ask_own_state(const DaemonConfig& config) {
  const ProgramResult result = control(config, {"-q"});
  const std::string answer = printable(trim(result.output).substr(0, 80));
  return {.answers = result.failure.empty(),
          .text = answer.empty() || result.timed_out ? result.failure : answer};
}

std::optional<std::vector<std::string>> ask_members_states(const DaemonConfig& config,
                                                           size_t count) {
  // Its exit status, and the domain's, also reflect connections that are none of our concern.
  const ProgramResult result = control(config, {"-N", "-j"});
  std::vector<std::string> states;
  try {
    const nlohmann::json nodes = nlohmann::json::parse(result.output).at("nodes");
    for (size_t id = 0; id < count; ++id) {
      states.push_back(
          printable(nodes.at(std::to_string(id)).at("status").get<std::string>().substr(0, 80)));
    }
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  return states;
}

std::string end_of_log(const DaemonConfig& config) {
  constexpr off_t kShownBytes = 400;
  const Fd log(open(config.log_file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  const off_t start = std::max<off_t>(lseek(log.get(), 0, SEEK_END) - kShownBytes, 0);
  char bytes[kShownBytes];
  const ssize_t got = pread(log.get(), bytes, sizeof bytes, start);
  if (got <= 0) return printable(config.log_file) + " is empty or cannot be read";
  std::vector<std::string> lines;
  for (const std::string_view line : split({bytes, static_cast<size_t>(got)}, "\r\n"))
    lines.push_back(printable(line));
  if (start > 0 && lines.size() > 1) lines.erase(lines.begin());
  return printable(config.log_file) + " ends: " + join(lines, " | ").substr(0, kShownBytes + 100);
}

}  // namespace fabric
