#include "view/environment.h"

namespace fabric {

void impose(Environment& environment, const Variable& variable) {
  if (variable.value.empty()) {
    environment.unset(variable.name);
  } else {
    environment.set(variable.name, variable.value);
  }
}

// A step inherits what was set for its batch script. The copy tells that from a user's choice.
void suggest(Environment& environment, const Variable& variable) {
  const std::string copy = "SLURM_FABRIC_" + variable.name;
  const auto current = environment.get(variable.name);
  if (current && current != environment.get(copy)) return environment.unset(copy);
  impose(environment, variable);
  impose(environment, {.name = copy, .value = variable.value});
}

}  // namespace fabric
