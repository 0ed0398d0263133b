#include "channels/journal.h"

#include <fcntl.h>

#include <cstdio>
#include <utility>

#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/text.h"
#include "os/threads.h"

namespace fabric {
namespace {

// A file is a series of batches, each on a line in hexadecimal, so that a batch that a crash cut
// short spoils no other.
constexpr const char* kCurrentFile = "fabric_channels";
constexpr const char* kPreviousFile = "fabric_channels.old";
constexpr off_t kFullFile = 16 << 20;
constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string encode_line(const EventList& events) {
  const std::string bytes = events.encode();
  std::string line(1 + 2 * bytes.size(), '\n');
  char* digit = line.data();
  for (const unsigned char byte : bytes) {
    *++digit = kHexDigits[byte >> 4];
    *++digit = kHexDigits[byte & 15];
  }
  return line;
}

// What is not a digit gives some byte, which the checksum refuses.
void decode_line(std::string_view line, std::string& bytes) {
  const auto value = [](uint8_t digit) { return (digit & 15) + 9 * (digit >> 6); };
  bytes.resize(line.size() / 2);
  const char* digits = line.data();
  for (char& byte : bytes) {
    byte = static_cast<char>(value(digits[0]) * 16 + value(digits[1]));
    digits += 2;
  }
}

void read_file_into(const std::string& path, EventList& events) {
  std::string problem;
  try {
    const std::string content = read_file(path, 8 * kFullFile).value_or("");
    events.reserve_bytes(content.size() / 2);
    std::string bytes;
    for (const std::string_view line : split(content, "\n")) {
      try {
        decode_line(line, bytes);
        events.add_encoded(bytes);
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

Journal::Journal(std::string folder, Time horizon)
    : folder_(std::move(folder)),
      horizon_(horizon),
      writer_(start_thread([this] { write_until_stopped(); })) {}

Journal::~Journal() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

EventList Journal::read() {
  flush();
  EventList events;
  read_file_into(folder_ + "/" + kPreviousFile, events);
  const size_t previous = events.size();
  read_file_into(folder_ + "/" + kCurrentFile, events);
  const std::lock_guard lock(mutex_);
  file_begun_ = events.size() > previous ? events[previous].time : 0;
  return events;
}

void Journal::record(const Event& event) {
  std::unique_lock lock(mutex_);
  // If the file system hangs, lose history rather than the controller's memory.
  constexpr size_t kMostPending = 200'000;
  if (pending_.size() >= kMostPending) return;
  const bool writer_waits = pending_.empty() && !writing_;
  pending_.add(event);
  lock.unlock();
  if (writer_waits) changed_.notify_all();
}

void Journal::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return pending_.empty() && !writing_; });
}

void Journal::write_until_stopped() {
  EventList batch;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !pending_.empty() || stopping_; });
    if (pending_.empty()) return;
    std::swap(batch, pending_);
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
    // Jobs start in bursts. The rest of one shares a write, and need not wake this thread.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    writing_ = false;
    changed_.notify_all();
  }
}

// The file is closed after each batch, which makes NFS pass it on to a backup controller.
void Journal::append(const EventList& events) {
  const Fd folder = open_folder(folder_);
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
  const Fd file(
      check_call(openat(folder.get(), kCurrentFile, kFlags, 0600), "open ", kCurrentFile));
  write_all(file, kCurrentFile, encode_line(events));
  check_call(fdatasync(file.get()), "sync ", kCurrentFile);

  if (file_begun_ == 0) {
    // This makes the new file's name last, and the renaming of the one before it.
    check_call(fsync(folder.get()), "sync the folder of ", kCurrentFile);
    file_begun_ = events[0].time;
  }
  const Time latest = events[events.size() - 1].time;
  if (latest - file_begun_ > horizon_ || lseek(file.get(), 0, SEEK_CUR) > kFullFile) {
    check_call(renameat(folder.get(), kCurrentFile, folder.get(), kPreviousFile), "rename ",
               kCurrentFile);
    file_begun_ = 0;
  }
}

}  // namespace fabric
