// Changes to what the calling thread may do.
#pragma once

#include <sys/types.h>

namespace fabric {

// For as long as it lasts, undoes the process's seteuid() for this thread alone.
class RealUserScope {
 public:
  RealUserScope();
  RealUserScope(const RealUserScope&) = delete;
  RealUserScope& operator=(const RealUserScope&) = delete;
  ~RealUserScope();

 private:
  uid_t effective_user_;
};

// From now on the thread and its children can start no program.
void forbid_exec();

}  // namespace fabric
