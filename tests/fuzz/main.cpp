// One libFuzzer program holds all targets, since the sanitizers' runtime is slow to link.
// FUZZ_TARGET names the one to run.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz.h"
#include "os/error.h"
#include "os/text.h"

namespace fabric::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

constexpr Target kTargets[] = {
    {"address", address},           {"config", config},
    {"host_list", host_list},       {"options", options},
    {"sysfs_values", sysfs_values}, {"wire", wire},
};

const Target& chosen_target() {
  const char* name = getenv("FUZZ_TARGET");
  for (const Target& target : kTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  fputs("set FUZZ_TARGET to the name of a folder in tests/fuzz/seeds\n", stderr);
  _Exit(2);
}

void run(std::string_view input) {
  static const Target& target = chosen_target();
  try {
    target.run(input);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(!message.empty() && printable(message) == message, "an error is one printable line");
  }
}

}  // namespace

void require(bool holds, const char* claim) {
  if (holds) return;
  fprintf(stderr, "this does not hold: %s\n", claim);
  abort();
}

std::string_view take_until(char separator, std::string_view& rest) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
  return taken;
}

}  // namespace fabric::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fabric::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
