#include "cli/cluster_status.h"

#include <algorithm>
#include <array>

#include "cli/json_document.h"
#include "cli/people.h"
#include "os/text.h"

namespace fabric {
namespace {

using Kind = JobEvent::Kind;

// With these a healthy cluster fits a screen of 24 lines, and another nearly does.
constexpr size_t kMostPools = 10;
constexpr size_t kMostJobsOfAKind = 5;
constexpr size_t kMostCauses = 8;
constexpr size_t kLongestHostList = 30;
// An epilog keeps a job in COMPLETING for a moment.
constexpr Time kStuckAfter = 10 * kSecond;

std::string brief(const std::string& text) {
  return text.size() <= kLongestHostList ? text : text.substr(0, kLongestHostList - 3) + "...";
}

std::string more(size_t count, size_t shown, const std::string& what) {
  return count > shown
             ? "and " + std::to_string(count - shown) + " more " + what + "; --json has all\n"
             : "";
}

void print_heading(const ClusterStatus& status, Console& console) {
  if (!status.why_not_current.empty())
    console.out += console.paint(Tone::bad, status.why_not_current) + "\n";
  if (status.controller.problem.empty()) return;
  console.out += console.paint(Tone::warning, "slurmctld cannot write all its files: " +
                                                  printable(status.controller.problem)) +
                 "\n";
}

void print_pools(std::vector<PoolStatus> pools, Console& console) {
  const auto row_of = [](const PoolStatus& pool) -> Row {
    return {pool.name,
            std::to_string(pool.size()),
            Cell(std::to_string(pool.held), pool.held == pool.size() ? Tone::bad : Tone::plain),
            std::to_string(pool.resting),
            std::to_string(pool.free),
            brief(pool.nodes.empty() ? "the rest" : pool.nodes)};
  };
  std::ranges::sort(pools, natural_less, &PoolStatus::name);
  if (pools.size() > kMostPools) {
    std::ranges::stable_sort(pools, std::greater(), &PoolStatus::held);
    PoolStatus rest = {.name = std::to_string(pools.size() - kMostPools + 1) + " emptier pools",
                       .nodes = "-"};
    for (; pools.size() >= kMostPools; pools.pop_back()) {
      rest.held += pools.back().held;
      rest.resting += pools.back().resting;
      rest.free += pools.back().free;
    }
    pools.push_back(rest);
  }
  std::vector<Row> rows;
  std::ranges::transform(pools, std::back_inserter(rows), row_of);
  print_table(console, {"POOL", "SIZE", "HELD", "RESTING", "FREE", "NODES"}, rows);
}

void print_troubled_jobs(const ClusterStatus& status, Console& console) {
  std::vector<Row> rows;
  std::string rest;
  for (const Kind kind : {Kind::waiting, Kind::refused, Kind::completing}) {
    std::vector<const JobStatus*> jobs;
    for (const JobStatus& job : status.jobs) {
      if (job.kind == kind && (kind != Kind::completing || status.now - job.since >= kStuckAfter))
        jobs.push_back(&job);
    }
    // The longest waits matter most, and the latest refusals.
    std::ranges::stable_sort(jobs, {}, [&](const JobStatus* job) {
      return kind == Kind::refused ? -job->since : job->since;
    });
    if (!jobs.empty()) rest += more(jobs.size(), kMostJobsOfAKind, jobs[0]->state());
    jobs.resize(std::min(jobs.size(), kMostJobsOfAKind));
    for (const JobStatus* job : jobs) {
      rows.push_back({job->facts.job.text(), user_name_or_id(job->facts.user_id),
                      Cell(job->state(), Tone::warning), show_span(status.now - job->since),
                      brief(join(status.domains_of(*job), ",")),
                      kind == Kind::completing ? "holds " + describe_channels(job->facts.channels)
                                               : job->facts.reason});
    }
  }
  print_table(console, {"JOB", "USER", "STATE", "SINCE", "POOL", "REASON"}, rows);
  console.out += rows.empty() ? "\nNo job waits, was refused or is stuck in COMPLETING.\n" : rest;
}

void print_nodes(const std::vector<UnhealthyNodes>& groups, Console& console) {
  std::vector<Row> rows;
  for (const UnhealthyNodes& group : groups) {
    if (rows.size() < kMostCauses)
      rows.push_back({to_host_list(group.nodes), Cell(group.cause, Tone::bad)});
  }
  print_table(console, {"NODES", "CAUSE"}, rows);
  console.out += rows.empty() ? "No node is known to be unhealthy.\n"
                              : more(groups.size(), kMostCauses, "causes");
}

std::string story_of(const JobStatus& job, Time now) {
  const std::string channels = describe_channels(job.facts.channels) + " on " + job.facts.nodes;
  const std::string since = show_time(job.since) + " (" + show_span(now - job.since) + " ago)";
  switch (job.kind) {
    case Kind::granted:
      return "has held " + channels + " since " + since;
    case Kind::released:
      return "released " + channels + " at " + since;
    case Kind::completing:
      return "has been COMPLETING since " + since + ", and holds " + channels +
             " until it is gone from every node";
    case Kind::waiting:
      return "has waited for a channel on " + job.facts.nodes + " since " + since;
    case Kind::refused:
      break;
  }
  return "was refused a channel on " + job.facts.nodes + " at " + since;
}

}  // namespace

const char* JobStatus::state() const {
  return std::array{"running", "released", "refused", "waiting", "completing"}.at(
      static_cast<size_t>(kind));
}

std::vector<std::string> ClusterStatus::domains_of(const JobStatus& job) const {
  std::vector<std::string> names;
  for (const DomainId id : job.domains) {
    if (id < domain_names.size() && !domain_names[id].empty() &&
        std::ranges::count(names, domain_names[id]) == 0)
      names.push_back(domain_names[id]);
  }
  return names;
}

void print_overview(const ClusterStatus& status, Console& console) {
  print_heading(status, console);
  print_pools(status.controller.pools, console);
  if (status.why_no_jobs.empty()) {
    print_troubled_jobs(status, console);
  } else {
    console.out += "\nJobs are not shown: " + printable(status.why_no_jobs) + "\n";
  }
  if (status.why_no_nodes.empty()) {
    print_nodes(status.nodes, console);
  } else {
    console.out += "Nodes are not shown: " + printable(status.why_no_nodes) + "\n";
  }
  if (!status.why_unfenced.empty())
    console.out += "Channels are hidden but not fenced: " + status.why_unfenced + ".\n";
}

void print_jobs(const ClusterStatus& status, Console& console) {
  print_heading(status, console);
  std::vector<std::string> domains;
  for (const JobStatus& job : status.jobs) {
    console.out += printable("Job " + job.facts.job.text() + " of " +
                             user_name_or_id(job.facts.user_id) + " " + story_of(job, status.now) +
                             (job.facts.reason.empty() ? "." : ": " + job.facts.reason + ".")) +
                   "\n";
    std::ranges::copy(status.domains_of(job), std::back_inserter(domains));
  }
  std::vector<PoolStatus> pools = status.controller.pools;
  std::erase_if(
      pools, [&](const PoolStatus& pool) { return std::ranges::count(domains, pool.name) == 0; });
  print_pools(pools, console);
}

void print_status_json(const ClusterStatus& status, Console& console) {
  const ControllerStatus& controller = status.controller;
  const auto of_pool = [](const PoolStatus& pool) -> Json {
    return {{"name", pool.name}, {"nodes", pool.nodes},     {"size", pool.size()},
            {"held", pool.held}, {"resting", pool.resting}, {"free", pool.free}};
  };
  const auto of_nodes = [](const UnhealthyNodes& group) -> Json {
    return {{"nodes", to_host_list(group.nodes)}, {"cause", group.cause}};
  };
  const char* stale_or_down = controller.stopped ? "down" : "stale";
  StreamedDocument document(console,
                            {{"controller",
                              {{"state", status.why_not_current.empty() ? "up" : stale_or_down},
                               {"host", controller.host},
                               {"time", controller.written / kSecond},
                               {"problem", controller.problem}}},
                             {"unfenced", status.why_unfenced},
                             {"domains", each(controller.pools, of_pool)},
                             {"unhealthy", each(status.nodes, of_nodes)},
                             {"unhealthy_reason", status.why_no_nodes},
                             {"jobs_reason", status.why_no_jobs}},
                            "jobs");
  for (const JobStatus& job : status.jobs) {
    document.add({{"job_id", job.facts.job.id},
                  {"job", job.facts.job.text()},
                  {"user", user_name_or_id(job.facts.user_id)},
                  {"state", job.state()},
                  {"since", job.since / kSecond},
                  {"nodes", job.facts.nodes},
                  {"domains", status.domains_of(job)},
                  {"channels", job.facts.channels},
                  {"reason", job.facts.reason}});
  }
  document.finish();
}

}  // namespace fabric
