#include "cli/commands.h"
#include "cli/json_document.h"
#include "cli/site.h"
#include "os/text.h"
#include "slurm_files/reader.h"
#include "verify/agent.h"
#include "verify/verify.h"

namespace fabric {
namespace {

VerifyRequest read_verify_request(const Options& options) {
  VerifyRequest request = {.partition = options.value("partition").value_or(""),
                           .sbatch_options = options.operands()};
  if (!request.sbatch_options.empty() && !request.sbatch_options[0].starts_with('-')) {
    throw UsageError("unexpected argument " + quote(request.sbatch_options[0]) +
                     "; nodes follow --nodelist, and sbatch's options follow --");
  }
  if (const auto nodes = options.value("nodelist")) request.nodes = HostList(*nodes);
  if (const auto limit = options.value("timeout")) {
    const uint64_t count = parse_unsigned(*limit).value_or(0);
    if (count == 0 || count > 86400) throw UsageError("--timeout takes 1 to 86400 seconds");
    request.time_limit = std::chrono::seconds(count);
  }
  const Site site = find_site(options, kExitUnchecked);
  request.config = site.config;
  const std::string constrain = to_lower(
      setting_of(read_slurm_settings(site.setup.folder(), "cgroup.conf"), "ConstrainDevices"));
  request.constrains_devices = lists_entry("yes,up,true,1", constrain);
  request.show_progress = [](const std::string& text) {
    fprintf(stderr, "sfabric: %s\n", printable(text).c_str());
  };
  return request;
}

std::string report_json(const VerifyReport& report, const std::string& status) {
  const auto describe_check = [](const CheckResult& check) -> Json {
    return {{"id", check.id},
            {"result", verdict_name(check.verdict)},
            {"applies", check.applies},
            {"nodes", check.nodes},
            {"detail", check.detail}};
  };
  std::vector<std::string> slurm;
  try {
    slurm = ask_slurm({"sinfo", "--version"}, "slurm*");
  } catch (const Error&) {
    // The checks say why Slurm cannot be asked.
  }
  return document({{"status", status},
                   {"version", PACKAGE_VERSION},
                   {"slurm", join(slurm, "")},
                   {"time", time(nullptr)},
                   {"nodes", report.nodes},
                   {"checks", each(report.checks, describe_check)}});
}

void print_report(const VerifyReport& report, const std::string& status, Console& console) {
  constexpr Tone kTones[] = {Tone::good, Tone::bad, Tone::warning};
  std::vector<Row> rows;
  for (const CheckResult& check : report.checks) {
    const Tone tone = check.applies ? kTones[static_cast<int>(check.verdict)] : Tone::plain;
    rows.push_back({check.id, Cell(verdict_name(check.verdict), tone), check.nodes,
                    (check.applies ? "" : "does not apply: ") + check.detail});
  }
  print_table(console, {"CHECK", "RESULT", "NODES", "DETAIL"}, rows);
  console.out += "status: " + status + "\n";
}

}  // namespace

int verify_command(const Options& options, Console& console) {
  const VerifyReport report = verify_cluster(read_verify_request(options));
  const std::string status = overall_status(report.checks);
  if (options.has("json")) {
    console.out = report_json(report, status);
  } else {
    print_report(report, status, console);
  }
  if (status == "ok") return 0;
  return status == "failed" ? kExitCritical : kExitWarning;
}

int verify_agent_command(const Options& options, Console& /*console*/) {
  if (options.operands().empty()) throw UsageError("only sfabric verify runs this, in its jobs");
  (options.has("hold") ? hold_job : serve_as_agent)(options.operands()[0]);
  return 0;
}

}  // namespace fabric
