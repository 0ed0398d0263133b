#include "channels/ledger.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "os/error.h"
#include "os/log.h"

namespace fabric {
namespace {

// No pointer has these top bits, so a handle can be told from anything else in a job's record.
constexpr GrantHandle kHandleMark = GrantHandle{0xfab1} << 48;

// A decision looks at all completing jobs if they are few. Beyond that its cost must not grow, so
// it stops at the third that is still there.
constexpr size_t kFewWatchedJobs = 32;
constexpr size_t kLingeringJobsPerLook = 3;

Pool empty_pool(const Config& config, const DomainMap& domains) {
  return {domains.size(), config.imex_channel_count, config.imex_reuse_delay_seconds * kSecond};
}

}  // namespace

Ledger::Ledger(const Config& config, const DomainMap& domains, const Scheduler& scheduler,
               Journal& journal)
    : config_(config),
      domains_(domains),
      scheduler_(scheduler),
      journal_(journal),
      pool_(empty_pool(config, domains)),
      last_handle_(kHandleMark) {}

bool Ledger::could_be_handle(GrantHandle handle) { return handle >> 48 == kHandleMark >> 48; }

GrantHandle Ledger::adopt(std::string_view encoded) {
  entries_[++last_handle_].encoded = encoded;
  needs_rebuild_ = true;
  return last_handle_;
}

void Ledger::restore(Time now) {
  history_ = journal_.read();
  restored_at_ = now;
  needs_rebuild_ = true;
}

// The domains are worked out afresh, since fabric.conf may have changed under the job.
std::vector<Ledger::Hold> Ledger::holds_of(const Grant& grant) const {
  std::vector<Hold> holds;
  for (const Grant::Part& part : grant.parts) {
    for (const DomainId domain : domains_.place(part.nodes).domains) {
      for (const Channel channel : part.channels) holds.push_back({domain, channel});
    }
  }
  return holds;
}

void Ledger::replay_releases(Time now) {
  const Time rested_by = now - config_.imex_reuse_delay_seconds * kSecond;
  for (const JournalEvent& event : history_) {
    if (!event.released || event.time <= rested_by) continue;
    try {
      for (const auto [domain, channel] : holds_of(Grant::decode(event.grant))) {
        pool_.hold(domain, channel);
        pool_.release(domain, channel, std::min(event.time, now));
      }
    } catch (const Error&) {
      continue;  // A Grant that could not be read held no number.
    }
  }
}

void Ledger::reclaim(const Job& job, Entry& entry) {
  entry.job_id = job.id;
  entry.het_id = job.het_id;
  entry.watched = !job.running || job.completing;
  try {
    entry.holds = holds_of(Grant::decode(entry.encoded));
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

void Ledger::rebuild(Time now) {
  pool_ = empty_pool(config_, domains_);
  het_components_.clear();
  watched_.clear();
  replay_releases(now);

  std::unordered_set<std::string_view> unaccounted;
  for (const JournalEvent& event : history_) {
    if (event.released) {
      unaccounted.erase(event.grant);
    } else {
      unaccounted.insert(event.grant);
    }
  }

  for (auto& [handle, entry] : entries_) entry.job_id = 0;
  scheduler_.for_each_job([&](const Job& job) {
    const auto found = entries_.find(job.grant);
    if (found == entries_.end()) return;
    if (!unaccounted.empty()) unaccounted.erase(found->second.encoded);
    reclaim(job, found->second);
    take_effect(job.grant, found->second);
    if (found->second.watched) watched_.push_back(job.grant);
  });
  std::erase_if(entries_, [](const auto& item) { return item.second.job_id == 0; });

  for (const std::string_view encoded : unaccounted) {
    try {
      Entry entry = {std::string(encoded), holds_of(Grant::decode(encoded))};
      entry.watched = true;
      watched_.push_back(++last_handle_);
      take_effect(last_handle_, entries_[last_handle_] = std::move(entry));
    } catch (const Error& error) {
      log_error(std::string("a job that Slurm did not save is skipped: ") + error.what());
    }
  }
  history_ = std::vector<JournalEvent>();
  needs_rebuild_ = false;
  release_gone_jobs(now, true);
}

void Ledger::take_effect(GrantHandle handle, Entry& entry) {
  for (const auto [domain, channel] : entry.holds) pool_.hold(domain, channel);
  if (entry.het_id != 0) het_components_.emplace(entry.het_id, handle);
}

GrantHandle Ledger::add(const Job& job, const Grant& grant, std::vector<Hold> holds, Time now) {
  Entry& entry = entries_[++last_handle_] = {grant.encode(), std::move(holds), job.id, job.het_id};
  take_effect(last_handle_, entry);
  if (!entry.holds.empty()) journal_.record(false, now, entry.encoded);
  trace(entry, "granted");
  return last_handle_;
}

void Ledger::watch(GrantHandle handle) {
  const auto found = entries_.find(handle);
  if (needs_rebuild_ || found == entries_.end()) return;
  if (!std::exchange(found->second.watched, true)) watched_.push_back(handle);
}

void Ledger::release(GrantHandle handle, Time now) {
  const auto found = entries_.find(handle);
  if (found == entries_.end()) return;
  const Entry& entry = found->second;
  if (!entry.holds.empty()) {
    journal_.record(true, now, entry.encoded);
    trace(entry, "released");
  }
  for (const auto [domain, channel] : entry.holds) pool_.release(domain, channel, now);
  if (entry.het_id != 0) {
    const auto [first, last] = het_components_.equal_range(entry.het_id);
    het_components_.erase(std::find_if(first, last, [&](auto& c) { return c.second == handle; }));
  }
  entries_.erase(found);
}

bool Ledger::is_gone(GrantHandle handle, const Entry& entry, Time now) const {
  if (entry.job_id == 0) return now - restored_at_ >= kForgottenJobGrace;
  const auto job = scheduler_.find_job(entry.job_id);
  return !job || job->grant != handle || !job->may_have_processes();
}

void Ledger::release_if_gone(GrantHandle handle, Time now) {
  const auto found = entries_.find(handle);
  if (!needs_rebuild_ && found != entries_.end() && is_gone(handle, found->second, now)) {
    release(handle, now);
  }
}

void Ledger::release_gone_jobs(Time now, bool urgent) {
  if (needs_rebuild_) return;
  const bool look_at_all = urgent || watched_.size() <= kFewWatchedJobs;
  size_t lingering = 0;
  for (size_t left = watched_.size(); left > 0; --left) {
    const GrantHandle handle = watched_.front();
    const auto found = entries_.find(handle);
    if (found == entries_.end() || is_gone(handle, found->second, now)) {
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
  const auto found = entries_.find(handle);
  return found != entries_.end() ? found->second.encoded : std::string_view();
}

Ledger::HetShare Ledger::share_of_het_job(uint32_t het_id) const {
  HetShare share;
  const auto [first, last] = het_components_.equal_range(het_id);
  for (auto component = first; component != last; ++component) {
    const Entry& entry = entries_.at(component->second);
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
    log(LogLevel::trace, "job " + std::to_string(entry.job_id) + " released its domains");
  }
}

}  // namespace fabric
