// The core's log. Lines go to the sink that the host program sets, or else to standard error.
#pragma once

#include <string_view>

namespace fabric {

// `trace` is for DebugFlags=Switch.
enum class LogLevel { error, warning, info, debug, trace };

// Takes a LogLevel as an int, since the plugins that supply it are written in C.
using LogSink = void (*)(int level, const char* line);

void set_log_sink(LogSink sink);

// Control characters in the message are escaped, so it stays one line.
void log(LogLevel level, std::string_view message);

inline void log_error(std::string_view message) { log(LogLevel::error, message); }
inline void log_warning(std::string_view message) { log(LogLevel::warning, message); }
inline void log_info(std::string_view message) { log(LogLevel::info, message); }
inline void log_debug(std::string_view message) { log(LogLevel::debug, message); }

}  // namespace fabric
