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
constexpr WireFormat kFormat = {"SFJN", 1, "an entry"};
constexpr const char* kCurrentFile = "fabric_channels";
constexpr const char* kPreviousFile = "fabric_channels.old";
constexpr off_t kFullFile = 16 << 20;
constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string encode_line(const std::vector<JournalEvent>& events) {
  WireWriter out(kFormat);
  out.u32(events.size());
  for (const JournalEvent& event : events) {
    out.u8(event.released ? 1 : 0);
    out.u64(event.time);
    out.text(event.grant);
  }
  std::string line = "\n";
  for (const unsigned char byte : std::move(out).finish()) {
    line += kHexDigits[byte >> 4];
    line += kHexDigits[byte & 15];
  }
  return line;
}

void decode_line(std::string_view line, std::vector<JournalEvent>& events) {
  const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  std::string bytes;
  for (size_t at = 0; at + 1 < line.size(); at += 2) {
    bytes += static_cast<char>(value(line[at]) * 16 + value(line[at + 1]));
  }
  WireReader in(kFormat, bytes);
  for (uint32_t left = in.count(); left > 0; --left) {
    events.push_back({in.u8() != 0, static_cast<Time>(in.u64()), std::string(in.text())});
  }
  in.finish();
}

void read_file_into(const std::string& path, std::vector<JournalEvent>& events) {
  std::string problem;
  try {
    const std::string content = read_file(path, 8 * kFullFile).value_or("");
    for (const std::string_view line : split(content, "\n")) {
      try {
        decode_line(line, events);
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
  if (pending_.size() >= kMostPending) return;
  const bool writer_waits = pending_.empty() && !writing_;
  pending_.push_back({released, time, std::string(grant)});
  lock.unlock();
  if (writer_waits) changed_.notify_all();
}

void Journal::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return pending_.empty() && !writing_; });
}

void Journal::write_until_stopped() {
  std::vector<JournalEvent> batch;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !pending_.empty() || stopping_; });
    if (pending_.empty()) return;
    batch.swap(pending_);
    writing_ = true;
    lock.unlock();
    try {
      append(batch);
      failing_ = false;
    } catch (const std::exception& error) {
      if (!std::exchange(failing_, true)) {
        log_error(folder_ + ": " + error.what() +
                  "; until that is mended, a restart may reuse channels without their rest");
      }
    }
    batch.clear();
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
