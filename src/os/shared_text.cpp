#include "os/shared_text.h"

#include <sys/mman.h>

#include "os/error.h"

namespace fabric {
namespace {

constexpr size_t kSize = 1024;

}  // namespace

SharedText::SharedText() {
  void* memory = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  check_call(memory == MAP_FAILED ? -1 : 0, "map shared memory");
  bytes_ = static_cast<char*>(memory);
}

SharedText::~SharedText() { munmap(bytes_, kSize); }

void SharedText::set(std::string_view text) { bytes_[text.copy(bytes_, kSize - 1)] = '\0'; }

}  // namespace fabric
