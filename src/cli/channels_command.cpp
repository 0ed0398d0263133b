#include <pwd.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "node/job_store.h"
#include "node/settings.h"
#include "os/text.h"

namespace fabric {
namespace {

// Empty if the user has no name here.
std::string user_name(uint32_t user_id) {
  const passwd* entry = getpwuid(user_id);
  return entry != nullptr ? entry->pw_name : "";
}

Row job_row(const Grant& job, const std::string& node) {
  std::vector<std::string> channels;
  for (const Channel channel : job.channels_on(node)) channels.push_back(std::to_string(channel));
  const std::string user = user_name(job.user_id);
  return {std::to_string(job.job_id), user.empty() ? std::to_string(job.user_id) : user,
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
  const std::vector<Grant> jobs = list_jobs();

  if (options.has("json")) {
    Json json(console.out);
    json.document([&] {
      json.field("node", node);
      json.key("jobs").objects(jobs, [&](const Grant& job) {
        json.field("job_id", job.job_id);
        json.field("user_id", job.user_id);
        json.field("user", user_name(job.user_id));
        json.key("channels").values(job.channels_on(node));
        json.field("refusal", job.refusal);
      });
    });
    return 0;
  }
  std::vector<Row> rows;
  rows.reserve(jobs.size());
  for (const Grant& job : jobs) rows.push_back(job_row(job, node));
  print_table(console, {"JOB", "USER", "CHANNELS", "REFUSED"}, rows);
  if (jobs.empty()) console.out = "No job has a step on this node.\n";
  return 0;
}

}  // namespace fabric
