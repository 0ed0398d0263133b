// The exceptions that the core throws. Their text is for an administrator or a user.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace fabric {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Reads "cannot ACTION: the system's reason".
class SystemError : public Error {
 public:
  SystemError(const std::string& action, int code);
  int code() const { return code_; }

 private:
  int code_;
};

// Throws SystemError if a system call's result is negative, and else returns it. The action comes
// in parts so that nothing is allocated, and errno is not disturbed, before the test.
template <typename Result, typename... Parts>
Result check_call(Result result, const Parts&... action) {
  if (result >= 0) return result;
  const int code = errno;
  throw SystemError((std::string() += ... += action), code);
}

}  // namespace fabric
