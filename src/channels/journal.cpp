#include "channels/journal.h"

#include <fcntl.h>

#include <csignal>
#include <cstdio>

#include "os/at_exit.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/text.h"
#include "os/wire.h"

namespace fabric {
namespace {

// A file is a series of batches, each on a line in hexadecimal, so that a batch that a crash cut
// short spoils no other.
constexpr WireFormat kBatchFormat = {"SFJN", 1, "an entry"};
constexpr const char* kCurrentFile = "fabric_channels";
constexpr const char* kPreviousFile = "fabric_channels.old";
constexpr off_t kFullFile = 16 << 20;
constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string encode_line(const std::vector<JournalEvent>& events) {
  const std::string bytes = encode_journal_batch(events);
  std::string line(1 + 2 * bytes.size(), '\n');
  char* digit = line.data();
  for (const unsigned char byte : bytes) {
    *++digit = kHexDigits[byte >> 4];
    *++digit = kHexDigits[byte & 15];
  }
  return line;
}

std::vector<JournalEvent> decode_line(std::string_view line) {
  const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  std::string bytes(line.size() / 2, 0);
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = static_cast<char>(value(line[2 * at]) * 16 + value(line[2 * at + 1]));
  }
  return decode_journal_batch(bytes);
}

void read_file_into(const std::string& path, std::vector<JournalEvent>& events) {
  std::string problem;
  try {
    const std::string content = read_file(path, 8 * kFullFile).value_or("");
    for (const std::string_view line : split(content, "\n")) {
      try {
        for (JournalEvent& event : decode_line(line)) events.push_back(std::move(event));
      } catch (const Error& error) {
        problem = error.what();
      }
    }
  } catch (const Error& error) {
    problem = error.what();
  }
  if (!problem.empty()) {
    log_warning(path + ": " + problem + "; some channels may be reused without their rest");
  }
}

}  // namespace

std::string encode_journal_batch(const std::vector<JournalEvent>& events) {
  WireWriter out(kBatchFormat);
  out.u32(events.size());
  for (const JournalEvent& event : events) {
    out.u8(event.released ? 1 : 0);
    out.u64(event.time);
    out.text(event.grant);
  }
  return std::move(out).finish();
}

std::vector<JournalEvent> decode_journal_batch(std::string_view bytes) {
  WireReader in(kBatchFormat, bytes);
  std::vector<JournalEvent> events;
  for (uint32_t left = in.count(); left > 0; --left) {
    events.push_back({in.u8() != 0, static_cast<Time>(in.u64()), std::string(in.text())});
  }
  in.finish();
  return events;
}

Journal::Journal(std::string folder, Time horizon) : folder_(std::move(folder)), horizon_(horizon) {
  // The daemon's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const AtExit restore([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  writer_ = std::thread([this] { write_until_stopped(); });
}

Journal::~Journal() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

std::vector<JournalEvent> Journal::read() {
  flush();
  std::vector<JournalEvent> events;
  read_file_into(folder_ + "/" + kPreviousFile, events);
  const size_t previous = events.size();
  read_file_into(folder_ + "/" + kCurrentFile, events);
  const std::lock_guard lock(mutex_);
  file_begun_ = events.size() > previous ? events[previous].time : 0;
  return events;
}

void Journal::record(bool released, Time time, std::string_view grant) {
  std::unique_lock lock(mutex_);
  // If the file system hangs, lose history rather than the controller's memory.
  constexpr size_t kMostPending = 200'000;
  if (pending_.heads.size() >= kMostPending) return;
  const bool writer_waits = pending_.empty() && !writing_;
  const size_t begin = pending_.grants.size();
  pending_.grants += grant;
  pending_.heads.push_back({released, time, begin, grant.size()});
  lock.unlock();
  if (writer_waits) changed_.notify_all();
}

void Journal::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return pending_.empty() && !writing_; });
}

std::vector<JournalEvent> Journal::Backlog::events() const {
  std::vector<JournalEvent> events;
  events.reserve(heads.size());
  for (const Head& head : heads) {
    events.push_back({head.released, head.time, grants.substr(head.grant_begin, head.grant_size)});
  }
  return events;
}

void Journal::write_until_stopped() {
  Backlog batch;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !pending_.empty() || stopping_; });
    if (pending_.empty()) return;
    std::swap(batch, pending_);
    writing_ = true;
    lock.unlock();
    try {
      append(batch.events());
      failing_ = false;
    } catch (const std::exception& error) {
      if (!std::exchange(failing_, true)) {
        log_error(folder_ + ": " + error.what() +
                  "; until that is mended, a restart may reuse channels without their rest");
      }
    }
    batch.heads.clear();
    batch.grants.clear();
    // Jobs start in bursts. The rest of one shares a write, and need not wake this thread.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    writing_ = false;
    changed_.notify_all();
  }
}

// The file is closed after each batch, which makes NFS pass it on to a backup controller.
void Journal::append(const std::vector<JournalEvent>& events) {
  const Fd folder = open_folder(folder_);
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
  const Fd file(
      check_call(openat(folder.get(), kCurrentFile, kFlags, 0600), "open ", kCurrentFile));
  write_all(file, kCurrentFile, encode_line(events));

  if (file_begun_ == 0) file_begun_ = events.front().time;
  if (events.back().time - file_begun_ > horizon_ || lseek(file.get(), 0, SEEK_CUR) > kFullFile) {
    check_call(renameat(folder.get(), kCurrentFile, folder.get(), kPreviousFile), "rename ",
               kCurrentFile);
    file_begun_ = 0;
  }
}

}  // namespace fabric
