// Grants and releases in the order that they happened, as the journal keeps them.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "channels/grant.h"

namespace fabric {

struct Event {
  bool released = false;
  Time time = 0;
  std::string_view grant;  // encoded; valid until its list changes
};

// Two buffers hold them all, so adding one seldom allocates.
class EventList {
 public:
  size_t size() const { return heads_.size(); }
  bool empty() const { return heads_.empty(); }
  Event operator[](size_t index) const;

  void add(const Event& event);
  void reserve_bytes(size_t more) { grants_.reserve(grants_.size() + more); }
  void clear();

  std::string encode() const;
  // Throws Error if the bytes are damaged or come from a later release.
  void add_encoded(std::string_view bytes);

 private:
  struct Head {
    Time time;
    size_t grant_end : 63;
    size_t released : 1;
  };

  std::vector<Head> heads_;
  std::string grants_;
};

// Finds the Grants that were given, were not released, and that no job has.
class GrantAudit {
 public:
  explicit GrantAudit(const EventList& events);
  void note_job_has(std::string_view grant);
  std::vector<std::string_view> unaccounted() &&;

 private:
  // A Grant's fingerprint, and the index of its event: past the last, for a job's.
  using Mention = std::pair<uint64_t, size_t>;

  const EventList& events_;
  std::vector<Mention> mentions_;
};

}  // namespace fabric
