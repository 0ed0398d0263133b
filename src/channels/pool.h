// Which channel numbers are held or resting in each domain. It knows nothing of jobs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "channels/domain_map.h"
#include "channels/grant.h"

namespace fabric {

class Pool {
 public:
  // Holding this closes a domain: none of its numbers is given out.
  static constexpr Channel kWholeDomain = 0;

  Pool(size_t domains, uint32_t channel_count, Time reuse_delay);

  // The lowest number that has been free for the reuse delay in all of the domains, else the one
  // that has been free longest in them, else kNoChannel.
  Channel choose(std::span<const DomainId> domains, std::span<const Channel> excluded, Time now);

  // Holds are counted: a heterogeneous job's components share a number, and so do jobs whose
  // domains were merged under them. A number may lie beyond a count that was lowered.
  void hold(DomainId domain, Channel channel);
  void release(DomainId domain, Channel channel, Time now);
  void grow_to(size_t domains) { domains_.resize(domains); }
  uint32_t holders(DomainId domain, Channel channel) const;
  // Whether any number is held or resting there.
  bool is_in_use(DomainId domain, Time now);
  bool is_held(DomainId domain, Channel channel) const;

  struct Usage {
    uint32_t held = 0;
    uint32_t resting = 0;
    uint32_t free = 0;
    bool ever_used = false;
  };
  Usage usage(DomainId domain, Time now);

 private:
  struct Slot {
    Time freed = 0;  // 0 unless it is resting
    uint32_t holders = 0;
    Channel older = kNoChannel;
    Channel newer = kNoChannel;
  };
  // Grows with the highest number used. The resting slots form a list in order of release.
  struct Domain {
    std::vector<Slot> slots;
    std::vector<uint64_t> held_or_resting;
    Time oldest_freed = 0;
    Channel oldest = kNoChannel;
    Channel newest = kNoChannel;
    uint32_t whole_domain_holds = 0;
    uint32_t resting = 0;
  };

  static void end_rest(Domain& domain, Channel channel);
  void wake_rested(Domain& domain, Time now) const;
  Channel free_longest(std::span<const DomainId> domains, std::span<const Channel> excluded) const;

  std::vector<Domain> domains_;
  uint32_t channel_count_;
  Time reuse_delay_;
  Time latest_release_ = 0;
  std::vector<uint64_t> scratch_;
};

}  // namespace fabric
