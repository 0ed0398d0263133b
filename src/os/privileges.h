// Changes to what the calling thread may do.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace fabric {

// For as long as it lasts, undoes the process's seteuid() for this thread alone. Another thread's
// change of user waits until it ends.
class RealUserScope {
 public:
  RealUserScope();
  RealUserScope(const RealUserScope&) = delete;
  RealUserScope& operator=(const RealUserScope&) = delete;
  ~RealUserScope();

 private:
  uint64_t blocked_signals_;
  uid_t effective_user_;
};

// From now on the thread and its children can start no program.
void forbid_exec();

}  // namespace fabric
