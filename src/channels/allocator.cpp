#include "channels/allocator.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "channels/daemon_groups.h"
#include "os/error.h"
#include "os/log.h"

namespace fabric {
namespace {

// Slurm saves a job within seconds of its start; this leaves room for a stalled controller.
constexpr uint32_t kShortestHistorySeconds = 600;

// The job's nodes that its Grant says nothing of. A job with segments has no channel on those in
// any case.
std::string nodes_beyond(const Grant& grant, std::string_view nodes) {
  if (grant.parts.size() != 1 || grant.parts[0].nodes == nodes) return "";
  const std::vector<std::string> covered =
      HostList(grant.parts[0].nodes + "," + grant.nodes_without_channel).names();
  const std::unordered_set<std::string> known(covered.begin(), covered.end());
  std::vector<std::string> added = HostList(nodes).names();
  std::erase_if(added, [&](const std::string& node) { return known.contains(node); });
  return to_host_list(added);
}

}  // namespace

Allocator::Allocator(Config config, const std::string& state_folder, const Scheduler& scheduler)
    : config_(std::move(config)),
      domains_(config_),
      scheduler_(scheduler),
      journal_(state_folder,
               std::max(config_.imex_reuse_delay_seconds, kShortestHistorySeconds) * kSecond),
      ledger_(config_, domains_, scheduler, journal_, stream_) {}

void Allocator::restore(Time now, NodePlaces places) {
  const std::lock_guard lock(mutex_);
  places_ = std::move(places);
  places_changed_ = true;
  ledger_.restore(now);
  log_conflicts();
  has_control_ = true;
}

void Allocator::save() {
  journal_.flush();
  const std::lock_guard lock(mutex_);
  has_control_ = false;
}

// The pools follow at the next decision, since all nodes may report at once. Only a conflict, which
// may mean that two jobs can reach each other, cannot wait.
void Allocator::note_node(const std::string& node, const NodePlace& place, Time now) {
  const std::lock_guard lock(mutex_);
  const auto [entry, fresh] = places_.try_emplace(node, place);
  const bool changed = fresh || entry->second != place;
  entry->second = place;
  const bool bears_on_pools = config_.imex_auto_domains || !config_.domains.empty();
  places_changed_ = places_changed_ || (changed && bears_on_pools);

  const std::string& domain = domains_.listed().domain_of(node);
  if (place.cluster.empty() || domain.empty()) return;
  std::set<std::string>& seen = domains_seen_by_cluster_[place.cluster];
  if (seen.insert(domain).second && seen.size() > 1) bring_up_to_date(now);
}

bool Allocator::can_start(const Job& job, Time now) {
  const std::lock_guard lock(mutex_);
  // Slurm also asks about jobs that it has chosen no nodes for.
  if (job.nodes.empty() || config_.imex_run_when_exhausted) return true;
  const auto earlier = waiting_.find(job.id);
  const Time since = earlier != waiting_.end() ? earlier->second.time : now;
  if (!decide(job, now).exhausted) {
    waiting_.erase(job.id);
    return true;
  }
  const Grant reason = {
      .job_id = job.id, .user_id = job.user_id, .refusal = "no IMEX channel is free for its nodes"};
  waiting_[job.id] = without_channel(JobEvent::Kind::waiting, job, reason, since);
  return false;
}

JobEvent Allocator::without_channel(JobEvent::Kind kind, const Job& job, const Grant& grant,
                                    Time now) const {
  return {.kind = kind,
          .time = now,
          .job = job.name(),
          .grant = grant.encode(),
          .nodes = std::string(job.nodes),
          .domains = domains_.place(job.nodes).domains};
}

GrantHandle Allocator::start(const Job& job, Time now) {
  const std::lock_guard lock(mutex_);
  // A requeued job starts again only when its last run has left COMPLETING.
  if (job.grant != kNoGrant) {
    bring_up_to_date(now);
    ledger_.release(job.grant, now);
  }
  Decision decision = decide(job, now);
  Grant& grant = decision.grant;
  if (decision.exhausted) {
    const std::string cause =
        "no IMEX channel was free when job " + std::to_string(job.id) + " started";
    log_warning(cause + "; raise imex_channel_count, or add ImexDomain lines to fabric.conf");
    if (config_.imex_run_when_exhausted) {
      grant.warning = cause + ", so it runs without one";
    } else {
      grant.refusal = cause + "; submit it again when other jobs have ended";
    }
  }
  if (config_.imex_daemon_per_job && !grant.parts.empty()) {
    grant.daemon_groups = daemon_groups_of(job.nodes, config_, domains_, places_);
  }
  grant.job_id = job.id;
  grant.user_id = job.user_id;
  grant.issued = now;
  waiting_.erase(job.id);
  if (decision.exhausted || !grant.refusal.empty()) {
    ++(decision.exhausted ? stream_.counters.refused_exhausted : stream_.counters.refused_request);
    stream_.add(without_channel(JobEvent::Kind::refused, job, grant, now));
  }
  return ledger_.add(job, grant, std::move(decision.holds), now);
}

void Allocator::complete(GrantHandle handle, Time now) {
  const std::lock_guard lock(mutex_);
  ledger_.watch(handle, now);
}

GrantHandle Allocator::adopt(std::string_view encoded) {
  const std::lock_guard lock(mutex_);
  return ledger_.adopt(encoded);
}

std::string Allocator::encoded(GrantHandle handle, Time now) {
  const std::lock_guard lock(mutex_);
  ledger_.release_if_gone(handle, now);
  follow_growth(handle, now);
  return std::string(ledger_.encoded(handle));
}

// Slurm has no hook for a job that takes over another's nodes, but asks for its Grant at each step.
void Allocator::follow_growth(GrantHandle handle, Time now) {
  const auto job = ledger_.running_job_of(handle);
  if (!job || !ledger_.has_other_nodes(*job)) return;
  Grant grant;
  try {
    grant = Grant::decode(ledger_.encoded(handle));
  } catch (const Error&) {
    return;  // Its steps are refused wherever they run.
  }
  const std::string added = nodes_beyond(grant, job->nodes);
  if (added.empty()) return ledger_.replace(*job, grant, now);

  // The job that gave up those nodes has only just ended.
  ledger_.release_gone_jobs(now, true);
  const Placement placement = domains_.place(added);
  const std::vector<DomainId> own = domains_.place(grant.parts[0].nodes).domains;
  // Until the pools are up to date, which this call may be in no position to see to, none is known
  // to be free.
  bool is_free = !places_changed_ && !ledger_.needs_rebuild();
  for (const DomainId domain : is_free ? rivals_of(placement, now) : std::span<const DomainId>()) {
    for (const Channel channel : grant.parts[0].channels) {
      is_free = is_free &&
                (std::ranges::count(own, domain) > 0 || !ledger_.pool().is_held(domain, channel));
    }
  }
  const std::string left_out = is_free ? placement.nodes_without_channel : added;
  if (!left_out.empty())
    grant.nodes_without_channel += (grant.nodes_without_channel.empty() ? "" : ",") + left_out;
  if (is_free) {
    grant.parts[0].nodes += "," + added;
  } else {
    grant.warning = "job " + std::to_string(job->id) + " has no IMEX channel on " + added +
                    ", which it took over where its number may be another job's";
    log_warning(grant.warning);
  }
  ledger_.replace(*job, grant, now);
}

// This waits for a decision or a snapshot, since only then are Slurm's jobs surely loaded.
void Allocator::bring_up_to_date(Time now) {
  if (std::exchange(places_changed_, false)) {
    domains_.follow_hardware(places_);
    ledger_.note_domains_changed();
    described_.reset();
    log_conflicts();
  }
  if (!ledger_.needs_rebuild()) return;
  ledger_.rebuild(now);
  if (!std::exchange(names_checked_, true)) warn_of_unknown_nodes();
  for (const Ledger::Clash& clash : ledger_.find_clashes()) {
    if (!clashes_logged_.insert(clash).second) continue;
    log_error("jobs " + std::to_string(clash.job) + " and " + std::to_string(clash.other_job) +
              " both have IMEX channel " + std::to_string(clash.channel) +
              " in what is now one domain, so they can reach each other's GPU memory; " +
              "cancel or requeue one. No other job gets that number until both have ended");
  }
}

void Allocator::log_conflicts() {
  for (const DomainConflict& conflict : domains_.listed().conflicts(places_)) {
    std::string key = conflict.cluster;
    for (const auto& entry : conflict.nodes_by_domain) key += " " + entry.first;
    if (!conflicts_logged_.insert(key).second) continue;
    log_error(conflict.cause() + ", so those share one pool; " + DomainConflict::kCure);
  }
}

// A misspelt node falls into the shared pool, beside rack mates that use the same numbers.
void Allocator::warn_of_unknown_nodes() const {
  const auto check = [&](const NodeChoice& nodes) {
    std::string unknown;
    nodes.listed.for_each([&](const std::string& node) {
      if (unknown.empty() && !scheduler_.has_node(node)) unknown = node;
    });
    if (unknown.empty()) return;
    log_warning(nodes.place + ": Slurm has no node " + unknown +
                "; correct the name unless it is a dynamic node that will come later");
  };
  for (const DomainConfig& domain : config_.domains) check(domain.nodes);
  for (const Expectation& expectation : config_.expectations) check(expectation.nodes);
}

Allocator::Decision Allocator::decide(const Job& job, Time now) {
  bring_up_to_date(now);
  ledger_.release_gone_jobs(now, false);
  try {
    const auto request = parse_network_options(job.network, config_.imex_max_channels_per_job);
    Decision decision = try_to_decide(job, request, now);
    if (!decision.exhausted) return decision;
    ledger_.release_gone_jobs(now, true);
    return try_to_decide(job, request, now);
  } catch (const Error& error) {
    return {.grant = {.refusal = error.what()}};
  }
}

Allocator::Decision Allocator::try_to_decide(const Job& job, const ChannelRequest& request,
                                             Time now) {
  Decision decision;
  Grant& grant = decision.grant;
  const bool by_segment = request.per_segment && !job.segments.empty();
  if (request.per_segment && !by_segment) {
    grant.warning =
        "--network=unique-channel-per-segment needs Slurm 25.11 and a job with segments under "
        "topology/block, so all nodes of this job have the same channel";
  }

  const size_t part_count = by_segment ? job.segments.size() : 1;
  if (part_count * request.count >= config_.imex_channel_count) {
    throw Error("the job needs " + std::to_string(part_count * request.count) +
                " IMEX channels but the pool has only " +
                std::to_string(config_.imex_channel_count - 1) + "; ask for fewer");
  }
  for (size_t index = 0; index < part_count; ++index) {
    const std::string_view nodes = by_segment ? job.segments[index] : job.nodes;
    const Placement placement = domains_.place(nodes);
    if (!placement.nodes_without_channel.empty()) {
      if (!grant.nodes_without_channel.empty()) grant.nodes_without_channel += ',';
      grant.nodes_without_channel += placement.nodes_without_channel;
    }
    if (placement.domains.empty()) continue;

    const size_t begin = decision.taken.size();
    if (job.het_id != 0 && part_count == 1 && !join_het_job(job, placement, decision, now)) {
      return exhausted(job);
    }
    while (decision.taken.size() - begin < request.count) {
      const Channel channel = choose(job, placement, decision, now);
      if (channel == kNoChannel) return exhausted(job);
      decision.taken.push_back(channel);
    }
    grant.parts.push_back({.nodes = std::string(nodes),
                           .channels = {decision.taken.begin() + begin, decision.taken.end()}});
    decision.holds.reserve(placement.domains.size());
    for (const DomainId domain : placement.domains) {
      for (const Channel channel : grant.parts.back().channels) {
        decision.holds.push_back({domain, channel});
      }
    }
  }
  return decision;
}

Allocator::Decision Allocator::exhausted(const Job& job) const {
  return {.grant = {.nodes_without_channel = domains_.place(job.nodes).nodes_without_channel},
          .exhausted = true};
}

// Takes the channels of the components that have started. False if another job has one here.
bool Allocator::join_het_job(const Job& job, const Placement& placement, Decision& decision,
                             Time now) {
  const Ledger::HetShare share = ledger_.share_of_het_job(job.het_id);
  for (const DomainId domain : rivals_of(placement, now)) {
    for (const Channel channel : share.channels) {
      const Ledger::Hold hold = {domain, channel};
      const bool own = std::find(share.holds.begin(), share.holds.end(), hold) != share.holds.end();
      if (!own && ledger_.pool().is_held(domain, channel)) return false;
    }
  }
  decision.taken = share.channels;
  return true;
}

// The pools in which a number must be free for a job that will hold it in these. With
// ImexAutoDomains, a node that has no identity could be in any domain.
std::span<const DomainId> Allocator::rivals_of(const Placement& placement, Time now) {
  constexpr DomainId kAnywhere = DomainMap::kUnlisted;
  if (!config_.imex_auto_domains || placement.domains.empty()) return placement.domains;
  if (placement.domains.front() == kAnywhere) {
    rivals_.resize(domains_.size());
    std::iota(rivals_.begin(), rivals_.end(), 0);
    return rivals_;
  }
  if (!ledger_.pool().is_in_use(kAnywhere, now)) return placement.domains;
  rivals_ = placement.domains;
  rivals_.push_back(kAnywhere);
  return rivals_;
}

Channel Allocator::choose(const Job& job, const Placement& placement, const Decision& decision,
                          Time now) {
  // The later components' nodes are not known yet, so prefer a number that suits any.
  if (job.het_id != 0) {
    std::vector<DomainId> everywhere(domains_.size());
    std::iota(everywhere.begin(), everywhere.end(), 0);
    const Channel channel = ledger_.pool().choose(everywhere, decision.taken, now);
    if (channel != kNoChannel) return channel;
  }
  return ledger_.pool().choose(rivals_of(placement, now), decision.taken, now);
}

}  // namespace fabric
