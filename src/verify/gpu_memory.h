// An agent's first GPU, and the memory that it shares through fabric handles. The process's end
// frees all of it.
#pragma once

#include <string>

#include "verify/cuda_api.h"
#include "verify/library.h"
#include "verify/message.h"

namespace fabric {

class GpuMemory {
 public:
  GpuMemory();

  // Gives the offer that another node imports.
  Message export_memory(const std::string& seed);
  // Gives `imported`, and a `failure` that is empty if the bytes were the exporter's.
  Message import_memory(const Message& offer);

 private:
  void require(const char* name, cuda::Result result) const;
  cuda::Address map(cuda::Allocation allocation, size_t size);

  Library cuda_;
  int device_ = 0;
};

}  // namespace fabric
