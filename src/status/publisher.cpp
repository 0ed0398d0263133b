#include "status/publisher.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "os/at_exit.h"
#include "os/log.h"
#include "os/threads.h"
#include "status/status_writer.h"

namespace fabric {
namespace {

constexpr std::chrono::seconds kLongestWait{2};

}  // namespace

struct Publisher::Shared {
  StatusWriter writer;
  JobLock job_lock;

  std::mutex mutex;
  std::condition_variable changed;
  Allocator* allocator;  // null once the publisher has gone
  Time term_began = 0;   // 0 once the thread has seen it
  bool has_control = false;
  bool owes_last_write = false;
  bool finished = false;

  bool has_news() const { return allocator == nullptr || term_began != 0 || owes_last_write; }

  // Slurm's lock comes first, since it is held when begin() is called.
  bool gather(bool exclusive, Time& now) {
    job_lock.lock(exclusive);
    const AtExit unlock([&] { job_lock.unlock(exclusive); });
    const std::lock_guard lock(mutex);
    if (term_began != 0) writer.begin_term(std::exchange(term_began, 0));
    now = wall_time();
    return allocator != nullptr && writer.gather(*allocator, exclusive, now);
  }

  // Takes the mutex locked, and leaves it so.
  void take_turn(std::unique_lock<std::mutex>& lock) {
    const bool is_last = owes_last_write;
    if (is_last) {
      term_began = 0;
      writer.gather_last_events(*allocator);
    }
    const bool exclusive = allocator->is_behind();
    lock.unlock();
    const AtExit done([&] {
      lock.lock();
      if (is_last) owes_last_write = false;
      changed.notify_all();
    });
    Time now = wall_time();
    if (is_last || gather(exclusive, now)) writer.write(now);
  }
};

Publisher::Publisher(const Config& config, const SlurmSetup& slurm, Allocator& allocator,
                     JobLock job_lock)
    : shared_(new Shared{.writer = {config, slurm}, .job_lock = job_lock, .allocator = &allocator}),
      thread_(start_thread([shared = shared_] { run(*shared); })) {}

Publisher::~Publisher() {
  std::unique_lock lock(shared_->mutex);
  shared_->allocator = nullptr;
  shared_->changed.notify_all();
  const bool finished =
      shared_->changed.wait_for(lock, kLongestWait, [&] { return shared_->finished; });
  lock.unlock();
  finished ? thread_.join() : thread_.detach();
}

void Publisher::begin() {
  const std::lock_guard lock(shared_->mutex);
  shared_->term_began = wall_time();
  shared_->has_control = true;
  shared_->owes_last_write = false;
  shared_->changed.notify_all();
}

void Publisher::end() {
  std::unique_lock lock(shared_->mutex);
  shared_->owes_last_write = std::exchange(shared_->has_control, false);
  shared_->changed.notify_all();
  if (!shared_->changed.wait_for(lock, kLongestWait, [&] { return !shared_->owes_last_write; })) {
    log_error("StatusDir does not answer, so the history lacks its last events");
  }
}

void Publisher::run(Shared& shared) {
  std::unique_lock lock(shared.mutex);
  while (true) {
    shared.changed.wait_for(lock, shared.writer.pause(), [&] { return shared.has_news(); });
    if (shared.allocator == nullptr) break;
    try {
      if (shared.has_control || shared.has_news()) shared.take_turn(lock);
    } catch (const std::exception& error) {
      log_error(std::string("the status is not written: ") + error.what());
    }
  }
  shared.finished = true;
  shared.changed.notify_all();
}

}  // namespace fabric
