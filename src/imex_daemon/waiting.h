#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>

namespace fabric {

using Clock = std::chrono::steady_clock;

// Asks until the answer is yes or the time is up. The pauses are a tenth of the time so far, so
// what is quick is seen at once and what is slow costs little.
inline bool wait_until(Clock::time_point deadline, const std::function<bool()>& is_done) {
  using std::chrono::milliseconds;
  const auto start = Clock::now();
  while (!is_done()) {
    const auto now = Clock::now();
    if (now >= deadline) return false;
    std::this_thread::sleep_for(
        std::clamp<Clock::duration>((now - start) / 10, milliseconds(2), milliseconds(100)));
  }
  return true;
}

}  // namespace fabric
