// A library that is opened when it is needed, so that no node must have it.
#pragma once

#include <dlfcn.h>

#include <string>

#include "os/error.h"

namespace fabric {

// The check cannot be made here, which says nothing of the hardware.
class Unavailable : public Error {
 public:
  using Error::Error;
};

class Library {
 public:
  explicit Library(const char* name) : handle_(dlopen(name, RTLD_NOW)) {
    if (handle_ == nullptr) throw Unavailable(dlerror());
  }

  template <typename Function>
  Function* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Unavailable(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace fabric
