#include "status/status_writer.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/network.h"

namespace fabric {
namespace {

// A refused job soon ends, and would be gone before anyone looked.
constexpr Time kRefusalsShownFor = 600 * kSecond;
constexpr size_t kMostRefusalsShown = 1000;

std::vector<PoolStatus> pools_of(const Snapshot& snapshot) {
  std::vector<PoolStatus> pools;
  for (size_t id = 0; id < snapshot.usage.size(); ++id) {
    const DomainDescription& domain = (*snapshot.domains)[id];
    const Pool::Usage& usage = snapshot.usage[id];
    if (domain.nodes.empty() && !(domain.has_the_rest && usage.ever_used)) continue;
    pools.push_back({.name = domain.name,
                     .nodes = domain.nodes,
                     .held = usage.held,
                     .resting = usage.resting,
                     .free = usage.free});
  }
  return pools;
}

}  // namespace

StatusWriter::StatusWriter(const Config& config, const SlurmSetup& slurm)
    : folder_(status_folder(config, slurm)),
      private_nodes_(slurm.private_nodes),
      private_jobs_(slurm.private_jobs || slurm.private_nodes),
      history_(config.history_keep_seconds * kSecond, private_jobs_) {
  status_.host = host_name();
}

void StatusWriter::begin_term(Time now) {
  term_began_ = now;
  status_.stopped = false;
  jobs_file_is_written_ = false;
}

bool StatusWriter::gather(Allocator& allocator, bool has_write_lock, Time now) {
  JobsEncoder jobs;
  size_t holders = 0;
  Time oldest = 0;
  const auto add = [&](const JobEvent& job) {
    jobs.add(job);
    ++holders;
    if (job.time != 0 && (oldest == 0 || job.time < oldest)) oldest = job.time;
  };
  if (!allocator.take_snapshot(now, has_write_lock, snapshot_, add)) return false;
  jobs_.emplace(std::move(jobs));
  holders_ = holders;
  status_.oldest_completing = oldest;
  return true;
}

void StatusWriter::gather_last_events(Allocator& allocator) {
  allocator.take_events(snapshot_);
  status_.stopped = true;
}

void StatusWriter::digest(Time now) {
  for (JobEvent& event : snapshot_.events) {
    history_.add(event);
    if (event.kind == JobEvent::Kind::refused) refusals_.push_back(std::move(event));
  }
  snapshot_.events.clear();
  while (!refusals_.empty() && (refusals_.size() > kMostRefusalsShown ||
                                refusals_.front().time < now - kRefusalsShownFor))
    refusals_.pop_front();
  if (!jobs_) return;

  for (const JobEvent& job : snapshot_.waiting) jobs_->add(job);
  for (const JobEvent& job : refusals_) jobs_->add(job);
  std::string bytes = std::move(*jobs_).finish(*snapshot_.domains);
  jobs_.reset();
  if (term_began_ != 0) history_.resume(std::exchange(term_began_, 0), bytes);
  if (bytes != jobs_file_) jobs_file_is_written_ = false;
  jobs_file_ = std::move(bytes);
  status_.counters = snapshot_.counters;
  status_.counters.events_lost += history_.events_lost();
  status_.waiting_jobs = snapshot_.waiting.size();
  status_.pools = pools_of(snapshot_);
}

void StatusWriter::write(Time now) {
  digest(now);
  if (jobs_file_.empty()) return;
  const std::string earlier_problem = std::exchange(status_.problem, "");
  const auto attempt = [&](const auto& action) {
    try {
      action(open_folder(folder_));
    } catch (const Error& error) {
      if (status_.problem.empty()) status_.problem = error.what();
    }
  };
  attempt([&](const Fd& folder) { history_.write(folder, now); });
  attempt([&](const Fd& folder) {
    if (jobs_file_is_written_ && faccessat(folder.get(), kJobsFile, F_OK, 0) == 0) return;
    replace_file_at(folder, kJobsFile, jobs_file_, private_jobs_ ? 0600 : 0644);
    jobs_file_is_written_ = true;
  });
  status_.written = now;
  attempt([&](const Fd& folder) {
    replace_file_at(folder, kStatusFile, status_.encode(), private_nodes_ ? 0600 : 0644);
  });
  if (status_.problem == earlier_problem) return;
  if (status_.problem.empty()) return log_info(folder_ + ": status and history are written again");
  log_error(folder_ + ": " + status_.problem +
            "; jobs are not affected. Mend that folder, or set StatusDir in fabric.conf");
}

std::chrono::milliseconds StatusWriter::pause() const {
  return std::chrono::milliseconds(std::clamp<size_t>(holders_ / 50, 1000, 2000));
}

}  // namespace fabric
