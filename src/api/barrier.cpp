#include "api/barrier.h"

#include <cstdio>

#include "api/fabric.h"
#include "os/log.h"

namespace {

thread_local char last_error[1024];

}  // namespace

void fabric::set_last_error(const char* text) noexcept {
  snprintf(last_error, sizeof last_error, "%s", text);
}

const char* fabric_last_error() { return last_error; }

static_assert(FABRIC_LOG_TRACE == static_cast<int>(fabric::LogLevel::trace));

void fabric_set_log_sink(void (*sink)(int, const char*)) { fabric::set_log_sink(sink); }
