#include "os/threads.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <latch>
#include <vector>

#include "os/error.h"
#include "os/privileges.h"
#include "support/test.h"

using namespace fabric;

namespace {

bool blocks_sigterm() {
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  return sigismember(&blocked, SIGTERM) == 1;
}

void expect_each_index_once(size_t count) {
  std::vector<int> calls(count);
  for_each_index_in_parallel(count, [&](size_t index) { ++calls[index]; });
  EXPECT_EQ(calls, std::vector<int>(count, 1));
}

}  // namespace

TEST(a_thread_leaves_signals_to_its_starter) {
  bool blocked = false;
  start_thread([&] { blocked = blocks_sigterm(); }).join();
  EXPECT(blocked && !blocks_sigterm());
}

TEST(parallel_work_has_each_index_once) {
  for (const size_t count : {0, 1, 1000}) expect_each_index_once(count);
}

TEST(a_failure_of_parallel_work_reaches_the_caller) {
  const auto fail = [](size_t) { throw Error("no good"); };
  EXPECT_ERROR(for_each_index_in_parallel(100, fail), "no good");
}

TEST(a_change_of_user_waits_for_a_thread_that_is_its_real_user) {
  std::latch entered(1);
  std::atomic<bool> changed = false;
  std::jthread other([&] {
    entered.wait();
    changed = seteuid(geteuid()) == 0;
  });
  {
    const RealUserScope scope;
    entered.count_down();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // a signal would end usleep
    EXPECT(!changed);
  }
  other.join();
  EXPECT(changed && !blocks_sigterm());
}
