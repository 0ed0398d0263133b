#include "os/threads.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <system_error>
#include <vector>

#include "os/at_exit.h"

namespace fabric {

std::thread start_thread(std::function<void()> body) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const AtExit restore([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  return std::thread(std::move(body));
}

void for_each_index_in_parallel(size_t count, const std::function<void(size_t)>& work) {
  constexpr size_t kMostThreads = 4;
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto take_turns = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (const std::exception&) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  {
    std::vector<std::thread> helpers;
    helpers.reserve(kMostThreads);
    const AtExit wait([&] {
      for (std::thread& helper : helpers) helper.join();
    });
    const size_t wanted =
        std::min<size_t>({count, kMostThreads, std::thread::hardware_concurrency()});
    try {
      while (helpers.size() + 1 < wanted) helpers.push_back(start_thread(take_turns));
    } catch (const std::system_error&) {
      // At a limit on processes, the threads that there are do it all.
    }
    take_turns();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace fabric
