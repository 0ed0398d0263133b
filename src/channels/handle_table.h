// Values that are found by a GrantHandle without hashing. No handle is ever given out twice.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "channels/job.h"
#include "os/error.h"

namespace fabric {

// A handle is a mark, how often its slot has been used, and the slot's index.
template <typename Value, int kUseBits = 22>
class HandleTable {
 public:
  // No pointer has the mark's bits, so a handle can be told from anything else in a job's record.
  static bool could_be_handle(GrantHandle handle) { return handle >> 48 == kMark >> 48; }

  GrantHandle insert(Value value) {
    if (free_.empty()) {
      if (slots_.size() > kIndexMask) throw Error("there are too many jobs with a Grant");
      free_.push_back(kMark | slots_.size());
      slots_.emplace_back();
    }
    const GrantHandle handle = free_.back();
    free_.pop_back();
    slots_[handle & kIndexMask] = {handle, std::move(value)};
    return handle;
  }

  // Null for a handle that is not in the table.
  Value* find(GrantHandle handle) {
    return has(handle) ? &slots_[handle & kIndexMask].value : nullptr;
  }
  const Value* find(GrantHandle handle) const {
    return has(handle) ? &slots_[handle & kIndexMask].value : nullptr;
  }

  void erase(GrantHandle handle) {
    if (!has(handle)) return;
    // Moved out, since assigning an empty string would keep the old one's memory.
    [[maybe_unused]] const Slot old = std::move(slots_[handle & kIndexMask]);
    slots_[handle & kIndexMask].handle = kNoGrant;
    if ((handle & kUseMask) != kUseMask) free_.push_back(handle + kIndexMask + 1);
  }

  // The visitor may erase the value that it is given.
  template <typename Visitor>
  void for_each(Visitor visit) {
    for (Slot& slot : slots_) {
      if (slot.handle != kNoGrant) visit(GrantHandle{slot.handle}, slot.value);
    }
  }

 private:
  static constexpr int kIndexBits = 26;  // as many as Slurm has job ids
  static constexpr GrantHandle kMark = GrantHandle{0xfab1} << 48;
  static constexpr GrantHandle kIndexMask = (GrantHandle{1} << kIndexBits) - 1;
  static constexpr GrantHandle kUseMask = ((GrantHandle{1} << kUseBits) - 1) << kIndexBits;

  struct Slot {
    GrantHandle handle = kNoGrant;
    Value value;
  };

  bool has(GrantHandle handle) const {
    const size_t index = handle & kIndexMask;
    return handle != kNoGrant && index < slots_.size() && slots_[index].handle == handle;
  }

  std::deque<Slot> slots_;
  std::vector<GrantHandle> free_;  // the next handle of each free slot
};

}  // namespace fabric
