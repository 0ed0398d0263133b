// What the allocator tells of itself: a stream of what it has done, and how things stand.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "channels/domain_map.h"
#include "channels/grant.h"
#include "channels/job.h"
#include "channels/pool.h"

namespace fabric {

// Something that happened to a job, or the last thing that did.
struct JobEvent {
  // These numbers are stored.
  enum class Kind : uint8_t { granted, released, refused, waiting, completing };

  Kind kind = Kind::granted;
  Time time = 0;
  JobName job;
  std::string grant;  // encoded; for a job that waits, one with just its user and the reason
  // These two are set for a job that has no channel, and the second also in a list of live jobs.
  std::string nodes;
  std::vector<DomainId> domains;
};

// Since the controller started.
struct Counters {
  uint64_t grants = 0;
  uint64_t refused_exhausted = 0;
  uint64_t refused_request = 0;
  uint64_t events_lost = 0;
};

// Events that await their reader. If that hangs, they are lost and the controller's memory is not.
class EventStream {
 public:
  static constexpr size_t kMostPending = 200'000;

  void add(JobEvent event) {
    if (events_.size() < kMostPending) return events_.push_back(std::move(event));
    ++counters.events_lost;
  }
  // The list is emptied first. Its memory serves for the next events.
  void swap_into(std::vector<JobEvent>& taken) {
    taken.clear();
    taken.swap(events_);
  }

  Counters counters;

 private:
  std::vector<JobEvent> events_;
};

struct Snapshot {
  std::shared_ptr<const std::vector<DomainDescription>> domains;  // by id
  std::vector<Pool::Usage> usage;                                 // likewise
  Counters counters;
  std::vector<JobEvent> events;  // since the last snapshot
  std::vector<JobEvent> waiting;
};

}  // namespace fabric
