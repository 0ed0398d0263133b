// The variables that tell a step's programs what they have.
#pragma once

#include <optional>
#include <string>

namespace fabric {

struct Variable {
  std::string name;
  std::string value;  // empty to unset it
};

class Environment {
 public:
  virtual ~Environment() = default;
  virtual std::optional<std::string> get(const std::string& name) const = 0;
  virtual void set(const std::string& name, const std::string& value) = 0;
  virtual void unset(const std::string& name) = 0;
};

// Overrides whatever the user had set.
void impose(Environment& environment, const Variable& variable);

// Whether the variable has the value that `suggest` gave it, in this step or an earlier one.
bool was_suggested(const Environment& environment, const std::string& name);

// Leaves a value of the user's own.
void suggest(Environment& environment, const Variable& variable);

}  // namespace fabric
