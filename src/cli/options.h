#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/error.h"

namespace fabric {

class UsageError : public Error {
 public:
  using Error::Error;
};

struct OptionSpec {
  std::string_view name;   // without the dashes
  std::string_view value;  // its name in the help; empty for a flag
  std::string_view help;
};

// The words after the command.
class Options {
 public:
  // Options and operands mix freely; "--" ends the options. Throws UsageError.
  Options(const std::vector<std::string>& words, const std::vector<OptionSpec>& specs);

  bool has(const std::string& name) const { return values_.contains(name); }
  std::optional<std::string> value(const std::string& name) const;
  const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> operands_;
};

}  // namespace fabric
