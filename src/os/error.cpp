#include "os/error.h"

#include "os/old_glibc.h"

namespace fabric {
namespace {

// strerror() may take the locale's lock, which is not safe in a child of a threaded process.
std::string describe(int code) {
  const char* text = strerrordesc_np(code);
  return text != nullptr ? text : "error " + std::to_string(code);
}

}  // namespace

SystemError::SystemError(const std::string& action, int code)
    : Error("cannot " + action + ": " + describe(code)), code_(code) {}

}  // namespace fabric
