#include <unistd.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/people.h"
#include "config/node_settings.h"
#include "node/job_store.h"
#include "os/text.h"

namespace fabric {
namespace {

Row job_row(const JobOnNode& entry, const std::string& node) {
  const Grant& job = entry.grant;
  std::vector<std::string> channels;
  for (const Channel channel : job.channels_on(node)) channels.push_back(std::to_string(channel));
  return {std::to_string(job.job_id), user_name_or_id(job.user_id),
          channels.empty() ? "none" : join(channels, ","), Cell(job.refusal, Tone::warning)};
}

}  // namespace

int channels_command(const Options& options, Console& console) {
  if (geteuid() != 0) throw Error("only root can list the jobs' channels");
  const std::optional<NodeSettings> settings = load_settings();
  if (!settings || !settings->manages_channels) {
    throw Error("no slurmd with SwitchType=switch/fabric has started on this host");
  }
  const std::string& node = settings->node_name;
  std::vector<JobOnNode> jobs;
  for (const Grant& grant : list_jobs())
    jobs.push_back({.grant = grant, .user = user_name(grant.user_id)});

  if (options.has("json")) {
    console.out = channels_json(node, jobs);
    return 0;
  }
  std::vector<Row> rows;
  rows.reserve(jobs.size());
  for (const JobOnNode& job : jobs) rows.push_back(job_row(job, node));
  print_table(console, {"JOB", "USER", "CHANNELS", "REFUSED"}, rows);
  if (jobs.empty()) console.out = "No job has a step on this node.\n";
  return 0;
}

}  // namespace fabric
