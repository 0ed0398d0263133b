#include "channels/events.h"

#include <algorithm>
#include <functional>

#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kBatchFormat = {.tag = "SFJN", .newest_version = 1, .description = "an entry"};

// Sorting these is several times faster than a set of 100,000 Grants, which misses the cache.
uint64_t fingerprint_of(std::string_view grant) {
  static_assert(sizeof(size_t) == sizeof(uint64_t), "shorter fingerprints would collide");
  return std::hash<std::string_view>()(grant);
}

}  // namespace

Event EventList::operator[](size_t index) const {
  const Head& head = heads_[index];
  const size_t begin = index > 0 ? heads_[index - 1].grant_end : 0;
  return {.released = head.released != 0,
          .time = head.time,
          .grant = {grants_.data() + begin, head.grant_end - begin}};
}

void EventList::add(const Event& event) {
  const size_t begin = grants_.size();
  heads_.push_back({.time = event.time, .grant_end = begin, .released = event.released});
  grants_ += event.grant;
  heads_.back().grant_end = grants_.size();
}

void EventList::clear() {
  heads_.clear();
  grants_.clear();
}

std::string EventList::encode() const {
  WireWriter out(kBatchFormat, 1);
  out.u32(size());
  for (size_t index = 0; index < size(); ++index) {
    const Event event = (*this)[index];
    out.u8(event.released ? 1 : 0);
    out.u64(event.time);
    out.text(event.grant);
  }
  return std::move(out).finish();
}

void EventList::add_encoded(std::string_view bytes) {
  WireReader in(kBatchFormat, bytes);
  for (uint32_t left = in.count(); left > 0; --left) {
    add({.released = in.u8() != 0, .time = static_cast<Time>(in.u64()), .grant = in.text()});
  }
  in.finish();
}

GrantAudit::GrantAudit(const EventList& events) : events_(events) {
  mentions_.reserve(2 * events.size());
  for (size_t index = 0; index < events.size(); ++index) {
    mentions_.emplace_back(fingerprint_of(events[index].grant), index);
  }
}

void GrantAudit::note_job_has(std::string_view grant) {
  if (!events_.empty()) mentions_.emplace_back(fingerprint_of(grant), events_.size());
}

std::vector<std::string_view> GrantAudit::unaccounted() && {
  std::sort(mentions_.begin(), mentions_.end());
  std::vector<std::string_view> grants;
  for (size_t at = 0; at < mentions_.size(); ++at) {
    const auto [fingerprint, event] = mentions_[at];
    const bool is_latest = at + 1 == mentions_.size() || mentions_[at + 1].first != fingerprint;
    if (is_latest && event < events_.size() && !events_[event].released) {
      grants.push_back(events_[event].grant);
    }
  }
  return grants;
}

}  // namespace fabric
