#include "channels/ledger.h"

#include <algorithm>
#include <map>
#include <utility>

#include "os/error.h"
#include "os/log.h"

namespace fabric {
namespace {

// A decision looks at all completing jobs if they are few. Beyond that its cost must not grow, so
// it stops at the third that is still there.
constexpr size_t kFewWatchedJobs = 32;
constexpr size_t kLingeringJobsPerLook = 3;

Pool empty_pool(const Config& config, const DomainMap& domains) {
  return {domains.size(), config.imex_channel_count, config.imex_reuse_delay_seconds * kSecond};
}

size_t hash_of(std::string_view nodes) { return std::hash<std::string_view>()(nodes); }

}  // namespace

Ledger::Ledger(const Config& config, const DomainMap& domains, const Scheduler& scheduler,
               Journal& journal, EventStream& stream)
    : config_(config),
      domains_(domains),
      scheduler_(scheduler),
      journal_(journal),
      stream_(stream),
      pool_(empty_pool(config, domains)) {}

bool Ledger::could_be_handle(GrantHandle handle) {
  return HandleTable<Entry>::could_be_handle(handle);
}

GrantHandle Ledger::adopt(std::string_view encoded) {
  needs_rebuild_ = true;
  return entries_.insert({.encoded = std::string(encoded)});
}

void Ledger::restore(Time now) {
  history_ = journal_.read();
  restored_at_ = now;
  needs_rebuild_ = true;
  // Another controller may have had control meanwhile, so only the journal and the jobs count.
  pool_ = empty_pool(config_, domains_);
  entries_.for_each([&](GrantHandle handle, Entry& entry) {
    entry.holds.clear();
    if (entry.forgotten) entries_.erase(handle);
  });
}

// The domains are worked out afresh, since fabric.conf may have changed under the job.
std::vector<Ledger::Hold> Ledger::holds_of(std::string_view encoded) {
  std::vector<Hold> holds;
  scratch_grant_.read(encoded);
  for (const Grant::Part& part : scratch_grant_.parts) {
    domains_.place(part.nodes, scratch_placement_);
    for (const DomainId domain : scratch_placement_.domains) {
      for (const Channel channel : part.channels) holds.push_back({domain, channel});
    }
  }
  return holds;
}

void Ledger::replay_releases(Time now) {
  const Time rested_by = now - config_.imex_reuse_delay_seconds * kSecond;
  for (size_t index = 0; index < history_.size(); ++index) {
    const Event event = history_[index];
    if (!event.released || event.time <= rested_by) continue;
    try {
      for (const auto [domain, channel] : holds_of(event.grant)) {
        pool_.hold(domain, channel);
        pool_.release(domain, channel, std::min(event.time, now));
      }
    } catch (const Error&) {
      continue;  // A Grant that could not be read held no number.
    }
  }
}

void Ledger::reclaim(const Job& job, Entry& entry, Time now) {
  entry.job = job.name();
  entry.het_id = job.het_id;
  entry.watched = !job.running || job.completing;
  if (entry.watched && entry.ending_since == 0) entry.ending_since = now;
  try {
    entry.holds = holds_of(entry.encoded);
  } catch (const Error& error) {
    entry.holds.clear();
    if (!job.may_have_processes()) return;
    log_error("job " + std::to_string(job.id) + ": " + error.what() +
              ". Its channel is unknown, so no channel is given out in its domains until it has "
              "ended; cancel it to go on sooner");
    for (const DomainId domain : domains_.place(job.nodes).domains) {
      entry.holds.push_back({domain, Pool::kWholeDomain});
    }
  }
}

void Ledger::hold_for_forgotten_job(std::string_view encoded) {
  try {
    const GrantHandle handle = entries_.insert({.encoded = std::string(encoded),
                                                .holds = holds_of(encoded),
                                                .ending_since = restored_at_,
                                                .watched = true,
                                                .forgotten = true});
    watched_.push_back(handle);
    take_effect(handle, *entries_.find(handle));
  } catch (const Error& error) {
    log_error(std::string("a job that Slurm did not save is skipped: ") + error.what());
  }
}

// Its job ended and was purged since Slurm loaded it, perhaps a moment ago, so its channels rest.
void Ledger::release_unclaimed(GrantHandle handle, Entry& entry, Time now) {
  entry.het_id = 0;
  try {
    if (entry.holds.empty()) {
      entry.holds = holds_of(entry.encoded);
      take_effect(handle, entry);
    }
  } catch (const Error& error) {
    log_debug(error.what());  // A Grant that cannot be read names no number to rest.
  }
  release(handle, now);
}

// The pool is kept, and with it the rests that began since the journal was read.
void Ledger::rebuild(Time now) {
  pool_.grow_to(domains_.size());
  het_components_.clear();
  watched_.clear();
  replay_releases(now);

  GrantAudit audit(history_);
  entries_.for_each([](GrantHandle, Entry& entry) { entry.job.id = 0; });
  scheduler_.for_each_job([&](const Job& job) {
    Entry* entry = entries_.find(job.grant);
    if (entry == nullptr) return;
    audit.note_job_has(entry->encoded);
    const std::vector<Hold> held_before = std::exchange(entry->holds, {});
    reclaim(job, *entry, now);
    take_effect(job.grant, *entry);
    for (const auto [domain, channel] : held_before) pool_.release(domain, channel, now);
    if (entry->watched) watched_.push_back(job.grant);
  });
  entries_.for_each([&](GrantHandle handle, Entry& entry) {
    if (entry.forgotten) {
      move_holds(entry, holds_of(entry.encoded), now);
      watched_.push_back(handle);
    } else if (entry.job.id == 0) {
      release_unclaimed(handle, entry, now);
    }
  });
  for (const std::string_view encoded : std::move(audit).unaccounted()) {
    hold_for_forgotten_job(encoded);
  }
  // Moved out, since assigning an empty list would keep its memory.
  const EventList spent = std::exchange(history_, {});
  needs_rebuild_ = false;
  release_gone_jobs(now, true);
}

void Ledger::move_holds(Entry& entry, std::vector<Hold> holds, Time now) {
  for (const auto [domain, channel] : holds) pool_.hold(domain, channel);
  for (const auto [domain, channel] : std::exchange(entry.holds, std::move(holds)))
    pool_.release(domain, channel, now);
}

void Ledger::take_effect(GrantHandle handle, const Entry& entry) {
  for (const auto [domain, channel] : entry.holds) pool_.hold(domain, channel);
  if (entry.het_id != 0) het_components_.emplace(entry.het_id, handle);
}

GrantHandle Ledger::add(const Job& job, const Grant& grant, std::vector<Hold> holds, Time now) {
  const GrantHandle handle = entries_.insert({.encoded = grant.encode(),
                                              .holds = std::move(holds),
                                              .job = job.name(),
                                              .het_id = job.het_id,
                                              .nodes_hash = hash_of(job.nodes)});
  const Entry& entry = *entries_.find(handle);
  take_effect(handle, entry);
  if (!entry.holds.empty()) {
    journal_.record({.released = false, .time = now, .grant = entry.encoded});
    stream_.add(
        {.kind = JobEvent::Kind::granted, .time = now, .job = entry.job, .grant = entry.encoded});
    ++stream_.counters.grants;
  }
  trace(entry, "granted");
  return handle;
}

std::optional<Job> Ledger::running_job_of(GrantHandle handle) {
  Entry* entry = entries_.find(handle);
  if (entry == nullptr || entry->watched) return std::nullopt;
  try {
    if (entry->job.id == 0) entry->job.id = Grant::decode(entry->encoded).job_id;
  } catch (const Error&) {
    return std::nullopt;
  }
  const auto job = scheduler_.find_job(entry->job.id);
  return job && job->grant == handle && job->running ? job : std::nullopt;
}

bool Ledger::has_other_nodes(const Job& job) const {
  const Entry* entry = entries_.find(job.grant);
  return entry != nullptr && entry->nodes_hash != hash_of(job.nodes);
}

void Ledger::replace(const Job& job, const Grant& grant, Time now) {
  Entry& entry = *entries_.find(job.grant);
  entry.nodes_hash = hash_of(job.nodes);
  std::string encoded = grant.encode();
  if (encoded == entry.encoded) return;
  journal_.record({.released = false, .time = now, .grant = encoded});
  journal_.record({.released = true, .time = now, .grant = entry.encoded});
  stream_.add({.kind = JobEvent::Kind::granted, .time = now, .job = job.name(), .grant = encoded});
  entry.encoded = std::move(encoded);
  if (!needs_rebuild_) move_holds(entry, holds_of(entry.encoded), now);
}

std::vector<Ledger::Clash> Ledger::find_clashes() {
  std::map<std::pair<DomainId, Channel>, const Entry*> first_holders;
  std::vector<Clash> clashes;
  entries_.for_each([&](GrantHandle, const Entry& entry) {
    for (const auto [domain, channel] : entry.holds) {
      if (entry.forgotten || pool_.holders(domain, channel) < 2) continue;
      const Entry& first = *first_holders.try_emplace({domain, channel}, &entry).first->second;
      if (&first == &entry || (entry.het_id != 0 && entry.het_id == first.het_id)) continue;
      const auto [job, other_job] = std::minmax(first.job.id, entry.job.id);
      clashes.push_back({.job = job, .other_job = other_job, .channel = channel});
    }
  });
  return clashes;
}

void Ledger::watch(GrantHandle handle, Time now) {
  Entry* entry = entries_.find(handle);
  if (entry == nullptr || std::exchange(entry->watched, true)) return;
  entry->ending_since = now;
  if (!needs_rebuild_) return watched_.push_back(handle);
  // Nothing is released before the rebuild. If the job is purged and the controller restarts
  // first, this is all that tells of a Grant that has aged out of the journal.
  journal_.record({.released = false, .time = now, .grant = entry->encoded});
}

void Ledger::release(GrantHandle handle, Time now) {
  Entry* found = entries_.find(handle);
  if (found == nullptr) return;
  Entry& entry = *found;
  if (!entry.holds.empty()) {
    journal_.record({.released = true, .time = now, .grant = entry.encoded});
    trace(entry, "released");
    stream_.add({.kind = JobEvent::Kind::released,
                 .time = now,
                 .job = entry.job,
                 .grant = std::move(entry.encoded)});
  }
  for (const auto [domain, channel] : entry.holds) pool_.release(domain, channel, now);
  if (entry.het_id != 0) {
    const auto [first, last] = het_components_.equal_range(entry.het_id);
    het_components_.erase(std::find_if(first, last, [&](auto& c) { return c.second == handle; }));
  }
  entries_.erase(handle);
}

bool Ledger::is_gone(GrantHandle handle, const Entry& entry, Time now) const {
  if (entry.forgotten) return now - restored_at_ >= kForgottenJobGrace;
  const auto job = scheduler_.find_job(entry.job.id);
  return !job || job->grant != handle || !job->may_have_processes();
}

void Ledger::release_if_gone(GrantHandle handle, Time now) {
  const Entry* entry = entries_.find(handle);
  if (!needs_rebuild_ && entry != nullptr && is_gone(handle, *entry, now)) release(handle, now);
}

void Ledger::release_gone_jobs(Time now, bool urgent) {
  if (needs_rebuild_) return;
  const bool look_at_all = urgent || watched_.size() <= kFewWatchedJobs;
  size_t lingering = 0;
  for (size_t left = watched_.size(); left > 0; --left) {
    const GrantHandle handle = watched_.front();
    const Entry* entry = entries_.find(handle);
    if (entry == nullptr || is_gone(handle, *entry, now)) {
      release(handle, now);
    } else {
      watched_.push_back(handle);
      ++lingering;
    }
    watched_.pop_front();
    if (!look_at_all && lingering == kLingeringJobsPerLook) return;
  }
}

std::string_view Ledger::encoded(GrantHandle handle) const {
  const Entry* entry = entries_.find(handle);
  return entry != nullptr ? entry->encoded : std::string_view();
}

Ledger::HetShare Ledger::share_of_het_job(uint32_t het_id) const {
  HetShare share;
  const auto [first, last] = het_components_.equal_range(het_id);
  for (auto component = first; component != last; ++component) {
    const Entry& entry = *entries_.find(component->second);
    if (entry.watched || entry.holds.empty()) continue;
    if (entry.holds.front().channel == Pool::kWholeDomain) continue;
    const Grant grant = Grant::decode(entry.encoded);
    if (grant.parts.size() != 1) continue;  // Segments keep their channels to themselves.
    const std::vector<Channel>& channels = grant.parts.front().channels;
    if (channels.size() > share.channels.size()) share.channels = channels;
    share.holds.insert(share.holds.end(), entry.holds.begin(), entry.holds.end());
  }
  return share;
}

void Ledger::for_each_holder(const std::function<void(const JobEvent&)>& visit) {
  JobEvent holder;
  entries_.for_each([&](GrantHandle, const Entry& entry) {
    if (entry.holds.empty()) return;
    holder.kind = entry.watched ? JobEvent::Kind::completing : JobEvent::Kind::granted;
    holder.time = entry.ending_since;
    holder.job = entry.job;
    holder.grant = entry.encoded;
    holder.domains.clear();
    for (const Hold& hold : entry.holds) {
      if (holder.domains.empty() || holder.domains.back() != hold.domain)
        holder.domains.push_back(hold.domain);
    }
    visit(holder);
  });
}

void Ledger::trace(const Entry& entry, std::string_view verb) const {
  if (!scheduler_.tracing()) return;
  try {
    const Grant grant = Grant::decode(entry.encoded);
    const std::string start = "job " + std::to_string(grant.job_id) + " " + std::string(verb) + " ";
    if (grant.parts.empty()) log(LogLevel::trace, start + describe_channels({}));
    for (const Grant::Part& part : grant.parts) {
      log(LogLevel::trace, start + describe_channels(part.channels) + " on " + part.nodes);
    }
  } catch (const Error&) {
    log(LogLevel::trace, "job " + std::to_string(entry.job.id) + " released its domains");
  }
}

}  // namespace fabric
