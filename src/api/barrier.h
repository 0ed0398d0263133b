// The one place where exceptions stop on their way to C.
#pragma once

#include <cxxabi.h>

#include <exception>

namespace fabric {

// Keeps the text for fabric_last_error(). It does not allocate.
void set_last_error(const char* text) noexcept;

// Runs the body of a C entry point. Returns 0, or -1 if it threw.
template <typename Body>
int guarded(Body&& body) {
  try {
    body();
    return 0;
  } catch (const abi::__forced_unwind&) {
    throw;  // Swallowing a thread's cancellation aborts the process.
  } catch (const std::exception& error) {
    set_last_error(error.what());
  } catch (...) {
    set_last_error("unknown internal error");
  }
  return -1;
}

}  // namespace fabric
