#include "status/history_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>

#include "os/error.h"
#include "os/file.h"
#include "status/job_facts.h"
#include "status/status_files.h"

namespace fabric {
namespace {

// Slurm saves its jobs every few seconds, so only the end of the history can be repeated.
constexpr off_t kTailBytes = 8 << 20;
constexpr uint64_t kRoomLeftToSlurm = 256 << 20;

size_t identity_of(const HistoryRecord& record) {
  std::string key;
  for (const std::string_view field : {record.event, record.job_id, record.issued, record.nodes})
    (key += field) += ' ';
  return std::hash<std::string>()(key);
}

// The folder is often StateSaveLocation, and a controller that cannot save its state loses jobs.
void require_room(const Fd& folder) {
  struct statvfs space {};
  check_call(fstatvfs(folder.get(), &space), "find the free space");
  const uint64_t reserve =
      std::min<uint64_t>(kRoomLeftToSlurm, space.f_blocks * space.f_frsize / 10);
  if (space.f_bavail * space.f_frsize < reserve)
    throw Error("its file system is almost full, so the history is not written");
}

}  // namespace

void HistoryWriter::resume(Time taken_over, std::string holders) {
  taken_over_ = taken_over;
  holders_ = std::move(holders);
  pruned_up_to_.clear();
}

void HistoryWriter::add(const JobEvent& event) {
  if (keep_ == 0) return;
  if (pending_.size() < EventStream::kMostPending) return pending_.push_back(history_line(event));
  ++events_lost_;
}

void HistoryWriter::catch_up(const Fd& folder) {
  written_before_.clear();
  Time last_written = 0;
  const std::vector<std::string> days = list_days(folder);
  off_t wanted = kTailBytes;
  for (auto day = days.rbegin(); day != days.rend() && wanted > 0; ++day) {
    const Fd file(check_call(
        openat(folder.get(), day->c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "open ",
        *day));
    const off_t size = lseek(file.get(), 0, SEEK_END);
    lseek(file.get(), std::max<off_t>(size - wanted, 0), SEEK_SET);
    wanted -= size;
    SkippedRecords skipped;
    read_history(file, *day, skipped, [&](const HistoryRecord& record) {
      written_before_.insert(identity_of(record));
      last_written = std::max(last_written, record.time);
    });
  }

  std::vector<JobEvent> missed;
  decode_jobs(holders_, [&](const JobEvent& job) {
    const Time issued = facts_of(job).issued;
    if (job.kind == JobEvent::Kind::refused || issued <= last_written || issued >= taken_over_)
      return;
    missed.push_back(
        {.kind = JobEvent::Kind::granted, .time = issued, .job = job.job, .grant = job.grant});
  });
  std::ranges::sort(missed, {}, &JobEvent::time);
  std::vector<std::string> lines;
  std::ranges::transform(missed, std::back_inserter(lines), history_line);
  pending_.insert(pending_.begin(), lines.begin(), lines.end());
  std::string().swap(holders_);
}

void HistoryWriter::append(const Fd& folder, Time now) {
  require_room(folder);
  const std::string day = day_of(now);
  const Fd file(
      check_call(openat(folder.get(), day.c_str(),
                        O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644),
                 "open ", day));
  check_call(fchmod(file.get(), 0644), "set the mode of ", day);
  char last = '\n';
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size > 0) check_call(pread(file.get(), &last, 1, size - 1), "read ", day);

  std::string text = last == '\n' ? "" : "\n";
  for (const std::string& line : pending_) text += line;
  try {
    write_all(file, day, text);
  } catch (const Error&) {
    check_call(ftruncate(file.get(), size), "take back a failed write to ", day);
    throw;
  }
  pending_.clear();
  check_call(fdatasync(file.get()), "sync ", day);
}

void HistoryWriter::write(const Fd& status_folder, Time now) {
  const std::string oldest_kept = keep_ == 0 ? "9999" : day_of(now - keep_);
  if (pending_.empty() && holders_.empty() && oldest_kept == pruned_up_to_) return;
  const mode_t mode = is_private_ ? 0700 : 0755;
  const Fd folder = keep_ == 0 ? open_folder_at(status_folder, kHistoryFolder)
                               : ensure_folder_at(status_folder, kHistoryFolder, mode);
  if (folder && oldest_kept != pruned_up_to_) {
    check_call(fchmodat(status_folder.get(), kHistoryFolder, mode, 0), "set the mode of ",
               kHistoryFolder);
    for (const std::string& day : list_days(folder)) {
      if (day < oldest_kept) check_call(unlinkat(folder.get(), day.c_str(), 0), "remove ", day);
    }
  }
  pruned_up_to_ = oldest_kept;
  if (keep_ == 0) return holders_.clear();

  if (!holders_.empty()) catch_up(folder);
  std::erase_if(pending_, [&](std::string_view line) {
    HistoryRecord record;
    return !written_before_.empty() &&
           parse_history_line(line.substr(0, line.size() - 1), record) &&
           written_before_.contains(identity_of(record));
  });
  if (!pending_.empty()) append(folder, now);
}

}  // namespace fabric
