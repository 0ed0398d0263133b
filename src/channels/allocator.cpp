#include "channels/allocator.h"

#include <algorithm>
#include <numeric>

#include "os/error.h"
#include "os/log.h"

namespace fabric {
namespace {

// Slurm saves a job within seconds of its start; this leaves room for a stalled controller.
constexpr uint32_t kShortestHistorySeconds = 600;

}  // namespace

Allocator::Allocator(Config config, const std::string& state_folder, const Scheduler& scheduler)
    : config_(std::move(config)),
      domains_(config_.domains),
      scheduler_(scheduler),
      journal_(state_folder,
               std::max(config_.imex_reuse_delay_seconds, kShortestHistorySeconds) * kSecond),
      ledger_(config_, domains_, scheduler, journal_) {}

void Allocator::restore(Time now) {
  const std::lock_guard lock(mutex_);
  ledger_.restore(now);
}

bool Allocator::can_start(const Job& job, Time now) {
  const std::lock_guard lock(mutex_);
  // Slurm also asks about jobs that it has chosen no nodes for.
  if (job.nodes.empty() || config_.imex_run_when_exhausted) return true;
  return !decide(job, now).exhausted;
}

GrantHandle Allocator::start(const Job& job, Time now) {
  const std::lock_guard lock(mutex_);
  // A requeued job starts again only when its last run has left COMPLETING.
  if (job.grant != kNoGrant) {
    if (ledger_.needs_rebuild()) rebuild(now);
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
  grant.job_id = job.id;
  grant.user_id = job.user_id;
  grant.issued = now;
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
  return std::string(ledger_.encoded(handle));
}

// This waits for the first job to start, since only then are Slurm's jobs surely loaded.
void Allocator::rebuild(Time now) {
  ledger_.rebuild(now);
  // A misspelt node falls into the shared pool, beside rack mates that use the same numbers.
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
  if (ledger_.needs_rebuild()) rebuild(now);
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
    if (job.het_id != 0 && part_count == 1 && !join_het_job(job, placement, decision)) {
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
bool Allocator::join_het_job(const Job& job, const Placement& placement, Decision& decision) {
  const Ledger::HetShare share = ledger_.share_of_het_job(job.het_id);
  for (const DomainId domain : placement.domains) {
    for (const Channel channel : share.channels) {
      const Ledger::Hold hold = {domain, channel};
      const bool own = std::find(share.holds.begin(), share.holds.end(), hold) != share.holds.end();
      if (!own && ledger_.pool().is_held(domain, channel)) return false;
    }
  }
  decision.taken = share.channels;
  return true;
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
  return ledger_.pool().choose(placement.domains, decision.taken, now);
}

}  // namespace fabric
