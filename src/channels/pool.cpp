#include "channels/pool.h"

#include <algorithm>
#include <bit>

namespace fabric {
namespace {

constexpr uint32_t kWordBits = 64;
constexpr Time kNever = INT64_MAX;

uint64_t bit_of(Channel channel) { return uint64_t{1} << (channel % kWordBits); }

void set_bit(std::vector<uint64_t>& words, Channel channel) {
  if (words.size() <= channel / kWordBits) words.resize(channel / kWordBits + 1);
  words[channel / kWordBits] |= bit_of(channel);
}

Channel first_clear_bit(const std::vector<uint64_t>& words) {
  size_t word = 0;
  while (word < words.size() && words[word] == UINT64_MAX) ++word;
  return word * kWordBits + (word < words.size() ? std::countr_one(words[word]) : 0);
}

}  // namespace

Pool::Pool(size_t domains, uint32_t channel_count, Time reuse_delay)
    : domains_(domains), channel_count_(channel_count), reuse_delay_(reuse_delay) {}

Channel Pool::choose(std::span<const DomainId> domains, std::span<const Channel> excluded,
                     Time now) {
  scratch_.assign(1, bit_of(kNoChannel));
  for (const Channel channel : excluded) set_bit(scratch_, channel);
  for (const DomainId id : domains) {
    Domain& domain = domains_[id];
    if (domain.whole_domain_holds > 0) return kNoChannel;
    wake_rested(domain, now);
    const std::vector<uint64_t>& words = domain.held_or_resting;
    if (scratch_.size() < words.size()) scratch_.resize(words.size());
    for (size_t word = 0; word < words.size(); ++word) scratch_[word] |= words[word];
  }
  const Channel lowest = first_clear_bit(scratch_);
  return lowest < channel_count_ ? lowest : free_longest(domains, excluded);
}

void Pool::wake_rested(Domain& domain, Time now) const {
  // If the clock was set back, the latest release lies ahead of it.
  const Time rested_by = std::max(now, latest_release_) - reuse_delay_;
  while (domain.oldest != kNoChannel && domain.oldest_freed <= rested_by) {
    domain.held_or_resting[domain.oldest / kWordBits] &= ~bit_of(domain.oldest);
    end_rest(domain, domain.oldest);
  }
}

Channel Pool::free_longest(std::span<const DomainId> domains,
                           std::span<const Channel> excluded) const {
  Channel best = kNoChannel;
  Time best_freed = kNever;
  // Each try starts at the domain that ruled out the last, which is likely to rule it out too.
  size_t at = 0;
  const auto consider = [&](Channel channel) {
    if (channel >= channel_count_) return;
    Time freed = 0;
    for (size_t left = domains.size(); left > 0;
         --left, at = at + 1 < domains.size() ? at + 1 : 0) {
      const std::vector<Slot>& slots = domains_[domains[at]].slots;
      if (channel >= slots.size()) continue;
      freed = std::max(freed, slots[channel].holders > 0 ? kNever : slots[channel].freed);
      if (freed >= best_freed) return;
    }
    if (std::find(excluded.begin(), excluded.end(), channel) != excluded.end()) return;
    best = channel;
    best_freed = freed;
  };

  // This settles it for one domain. For several it gives a bound that cuts most tries short.
  const Domain& first = domains_[domains.front()];
  for (Channel channel = first.oldest; channel != kNoChannel && best == kNoChannel;
       channel = first.slots[channel].newer) {
    consider(channel);
  }
  if (domains.size() > 1) {
    for (Channel channel = 1; channel < channel_count_; ++channel) consider(channel);
  }
  return best;
}

void Pool::end_rest(Domain& domain, Channel channel) {
  Slot& slot = domain.slots[channel];
  (slot.older != kNoChannel ? domain.slots[slot.older].newer : domain.oldest) = slot.newer;
  (slot.newer != kNoChannel ? domain.slots[slot.newer].older : domain.newest) = slot.older;
  if (slot.older == kNoChannel) domain.oldest_freed = domain.slots[domain.oldest].freed;
  slot = Slot();
  --domain.resting;
}

void Pool::hold(DomainId id, Channel channel) {
  Domain& domain = domains_[id];
  if (channel == kWholeDomain) {
    ++domain.whole_domain_holds;
    return;
  }
  if (domain.slots.size() <= channel) domain.slots.resize(channel + 1);
  if (domain.slots[channel].freed != 0) end_rest(domain, channel);
  set_bit(domain.held_or_resting, channel);
  ++domain.slots[channel].holders;
}

void Pool::release(DomainId id, Channel channel, Time now) {
  Domain& domain = domains_[id];
  if (channel == kWholeDomain) {
    --domain.whole_domain_holds;
    return;
  }
  Slot& slot = domain.slots[channel];
  if (--slot.holders > 0) return;
  // The list must stay in order even if the clock is set back.
  slot.freed = latest_release_ = std::max(now, latest_release_);
  slot.older = domain.newest;
  if (domain.newest == kNoChannel) domain.oldest_freed = slot.freed;
  (domain.newest != kNoChannel ? domain.slots[domain.newest].newer : domain.oldest) = channel;
  domain.newest = channel;
  ++domain.resting;
}

uint32_t Pool::holders(DomainId id, Channel channel) const {
  const std::vector<Slot>& slots = domains_[id].slots;
  return channel < slots.size() ? slots[channel].holders : 0;
}

bool Pool::is_in_use(DomainId id, Time now) {
  Domain& domain = domains_[id];
  wake_rested(domain, now);
  return domain.whole_domain_holds > 0 ||
         std::ranges::any_of(domain.held_or_resting, [](uint64_t word) { return word != 0; });
}

Pool::Usage Pool::usage(DomainId id, Time now) {
  Domain& domain = domains_[id];
  wake_rested(domain, now);
  const uint32_t size = channel_count_ - 1;
  if (domain.whole_domain_holds > 0) return {.held = size, .ever_used = true};
  uint32_t taken = 0;
  for (const uint64_t word : domain.held_or_resting) taken += std::popcount(word);
  Usage usage = {.held = taken - domain.resting,
                 .resting = domain.resting,
                 .ever_used = !domain.slots.empty()};
  // Those beyond a count that was lowered take nothing from the pool.
  for (Channel channel = channel_count_; channel < domain.slots.size(); ++channel) {
    usage.held -= domain.slots[channel].holders > 0 ? 1 : 0;
    usage.resting -= domain.slots[channel].freed != 0 ? 1 : 0;
  }
  usage.free = size - usage.held - usage.resting;
  return usage;
}

bool Pool::is_held(DomainId id, Channel channel) const {
  return domains_[id].whole_domain_holds > 0 || holders(id, channel) > 0;
}

}  // namespace fabric
