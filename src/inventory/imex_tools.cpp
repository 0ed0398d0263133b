#include "inventory/imex_tools.h"

#include <algorithm>
#include <set>

#include "os/subprocess.h"
#include "os/text.h"

namespace fabric {
namespace {

bool is_real_uuid(std::string_view text) {
  return text.size() == 36 && text.find_first_not_of("0123456789abcdef-") == text.npos &&
         text.find_first_not_of("0-") != text.npos;
}

// Empty for a GPU that is in no fabric.
std::string clique_of_gpu(std::string_view line) {
  const auto fields = split(line, ",");
  if (fields.size() != 2) return "";
  const std::string uuid = to_lower(trim(fields[0]));
  const auto number = parse_unsigned(trim(fields[1]));
  return is_real_uuid(uuid) && number ? uuid + "." + std::to_string(*number) : "";
}

}  // namespace

Clique parse_clique(std::string_view output) {
  std::set<std::string> ids;
  for (const std::string_view line : split(output, "\r\n")) ids.insert(clique_of_gpu(line));
  if (ids.size() > 1) return {.reason = "the GPUs are not all in one NVLink clique", .fault = true};
  if (ids.empty() || ids.begin()->empty()) return {.reason = kNoFabricReason};
  return {.id = *ids.begin()};
}

ImexStatus ask_imex_tools(std::chrono::milliseconds timeout) {
  const std::vector<ProgramResult> results = run_programs(
      {{"nvidia-smi", "--query-gpu=fabric.clusterUuid,fabric.cliqueId", "--format=csv,noheader"},
       {"nvidia-imex-ctl", "-q"}},
      timeout);
  const ProgramResult& smi = results[0];
  const ProgramResult& control = results[1];

  ImexStatus status;
  status.clique = smi.failure.empty() ? parse_clique(smi.output)
                                      : Clique{.reason = smi.failure, .fault = smi.timed_out};
  status.ready = control.failure.empty() && trim(control.output) == "READY";
  status.daemon_hangs = control.timed_out;
  if (!*status.ready) {
    status.unready_reason = control.failure.empty()
                                ? "the daemon answers " + quote(trim(control.output))
                                : control.failure;
  }
  return status;
}

}  // namespace fabric
