// The allocator's answers to the thread that writes status and history.
#include "channels/allocator.h"

namespace fabric {

bool Allocator::is_behind() {
  const std::lock_guard lock(mutex_);
  return places_changed_ || ledger_.needs_rebuild();
}

void Allocator::list_waiting_jobs(std::vector<JobEvent>& waiting) {
  waiting.clear();
  std::erase_if(waiting_, [&](const auto& entry) {
    const auto job = scheduler_.find_job(entry.first);
    if (!job || !job->pending) return true;
    if (job->waits_for_channel) waiting.push_back(entry.second);
    return false;
  });
}

// A rebuild walks Slurm's job list. With only the read lock, a thread that is walking it too could
// be waiting for our mutex.
bool Allocator::take_snapshot(Time now, bool has_write_lock, Snapshot& snapshot,
                              const std::function<void(const JobEvent&)>& visit_holder) {
  const std::lock_guard lock(mutex_);
  if (!has_control_ || (!has_write_lock && (places_changed_ || ledger_.needs_rebuild())))
    return false;
  bring_up_to_date(now);
  ledger_.release_gone_jobs(now, true);

  if (!described_)
    described_ = std::make_shared<const std::vector<DomainDescription>>(domains_.describe());
  snapshot.domains = described_;
  snapshot.usage.clear();
  for (DomainId id = 0; id < domains_.size(); ++id)
    snapshot.usage.push_back(ledger_.pool().usage(id, now));
  snapshot.counters = stream_.counters;
  stream_.swap_into(snapshot.events);
  list_waiting_jobs(snapshot.waiting);
  ledger_.for_each_holder(visit_holder);
  return true;
}

void Allocator::take_events(Snapshot& snapshot) {
  const std::lock_guard lock(mutex_);
  stream_.swap_into(snapshot.events);
}

}  // namespace fabric
