#include "families/environment.h"

namespace fabric {

// A step inherits what was set for its batch script. A copy tells that from a user's choice.
constexpr const char* kCopyPrefix = "SLURM_FABRIC_";

void impose(Environment& environment, const Variable& variable) {
  if (variable.value.empty()) {
    environment.unset(variable.name);
  } else {
    environment.set(variable.name, variable.value);
  }
}

bool was_suggested(const Environment& environment, const std::string& name) {
  const auto copy = environment.get(kCopyPrefix + name);
  return copy && copy == environment.get(name);
}

void suggest(Environment& environment, const Variable& variable) {
  const std::string copy = kCopyPrefix + variable.name;
  if (environment.get(variable.name) && !was_suggested(environment, variable.name))
    return environment.unset(copy);
  impose(environment, variable);
  impose(environment, {.name = copy, .value = variable.value});
}

}  // namespace fabric
