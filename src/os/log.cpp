#include "os/log.h"

#include <atomic>
#include <cstdio>

#include "os/text.h"

namespace fabric {
namespace {

std::atomic<LogSink> current_sink;

}  // namespace

void set_log_sink(LogSink sink) { current_sink = sink; }

void log(LogLevel level, std::string_view message) {
  const std::string line = printable(message);
  if (const LogSink sink = current_sink) {
    sink(static_cast<int>(level), line.c_str());
  } else if (level <= LogLevel::warning) {
    fprintf(stderr, "%s: %s\n", level == LogLevel::error ? "error" : "warning", line.c_str());
  }
}

}  // namespace fabric
