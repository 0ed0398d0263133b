#include <future>
#include <map>

#include "cli/cluster_status.h"
#include "cli/commands.h"
#include "cli/job_choice.h"
#include "cli/status_folder.h"
#include "os/text.h"

namespace fabric {
namespace {

using Kind = JobEvent::Kind;

void add_jobs(const StatusFolder& folder, const std::optional<JobChoice>& choice, bool running_too,
              ClusterStatus& status) {
  status.domain_names = decode_jobs(folder.read_jobs(), [&](const JobEvent& job) {
    if (choice ? !choice->has(std::to_string(job.job.id), job.job.text())
               : job.kind == Kind::granted && !running_too)
      return;
    JobFacts facts = facts_of(job);
    const Time since = job.kind == Kind::granted ? facts.issued : job.time;
    status.jobs.push_back(
        {.kind = job.kind, .since = since, .facts = std::move(facts), .domains = job.domains});
  });
}

JobStatus status_of(const HistoryRecord& record) {
  const auto number = [](std::string_view text) {
    return static_cast<uint32_t>(parse_unsigned(text).value_or(0));
  };
  JobFacts facts = {.job = {.id = number(record.job_id)},
                    .user_id = number(record.user_id),
                    .nodes = std::string(record.nodes),
                    .reason = std::string(record.reason)};
  if (const size_t at = record.job.find_first_of("_+"); at != record.job.npos) {
    facts.job = {.id = facts.job.id,
                 .group = number(record.job.substr(0, at)),
                 .index = number(record.job.substr(at + 1)),
                 .separator = record.job[at]};
  }
  for (const std::string_view channel : split(record.channels, ","))
    facts.channels.push_back(number(channel));
  return {.kind = record.event == "refused" ? Kind::refused : Kind::released,
          .since = record.time,
          .facts = std::move(facts)};
}

void add_past_jobs(const StatusFolder& folder, const JobChoice& choice, ClusterStatus& status,
                   Console& console) {
  std::map<uint32_t, JobStatus> latest;
  folder.read_history(0, console, [&](const HistoryRecord& record) {
    if (record.event == "granted" || !choice.has(record.job_id, record.job)) return;
    const JobStatus job = status_of(record);
    latest.insert_or_assign(job.facts.job.id, job);
  });
  for (auto& entry : latest) status.jobs.push_back(std::move(entry.second));
}

void add_nodes(const Site& site, ClusterStatus& status) {
  try {
    // A controller that is down would keep the question waiting.
    if (!status.why_not_current.empty()) throw Error("they come from slurmctld");
    if (!site.slurm) throw Error(site.why_no_slurm);
    status.nodes = find_unhealthy_nodes(site.config, site.slurm->load_nodes());
  } catch (const Error& error) {
    status.why_no_nodes = error.what();
  }
}

}  // namespace

int status_command(const Options& options, Console& console) {
  const auto job = options.value("job");
  std::optional<JobChoice> choice;
  if (job) choice.emplace(*job);
  const Site site = find_site(options, kExitFailure);
  const StatusFolder folder(site);
  ClusterStatus status = {.controller = folder.read_status(), .why_unfenced = why_unfenced(site)};
  status.now = wall_time();
  status.why_not_current = folder.why_not_current(status.controller, status.now);
  // On a large cluster, slurmctld takes as long to answer as the jobs take to read.
  std::future<void> nodes;
  if (!choice) nodes = std::async(std::launch::async, [&] { add_nodes(site, status); });
  try {
    add_jobs(folder, choice, options.has("json"), status);
  } catch (const Error& error) {
    if (choice) throw;
    status.why_no_jobs = error.what();
  }
  if (choice && status.jobs.empty() && site.config.history_keep_seconds > 0)
    add_past_jobs(folder, *choice, status, console);
  if (choice && status.jobs.empty()) {
    if (!status.why_not_current.empty()) console.note(status.why_not_current);
    throw Error("job " + job.value_or("") +
                " holds no channel, waits for none and is not in the history; squeue says why a "
                "job has not started");
  }
  if (nodes.valid()) nodes.get();

  (options.has("json") ? print_status_json : choice ? print_jobs : print_overview)(status, console);
  return status.why_not_current.empty() ? 0 : kExitFailure;
}

}  // namespace fabric
