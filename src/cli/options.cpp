#include "cli/options.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {

Options::Options(const std::vector<std::string>& words, const std::vector<OptionSpec>& specs) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      operands_.insert(operands_.end(), word + 1, words.end());
      return;
    }
    if (*word == "-" || !word->starts_with('-')) {
      operands_.push_back(*word);
      continue;
    }

    const size_t equals = word->find('=');
    const std::string option = *word == "-h" ? "--help" : word->substr(0, equals);
    const auto spec = std::find_if(specs.begin(), specs.end(), [&](const OptionSpec& known) {
      return option == "--" + std::string(known.name);
    });
    if (spec == specs.end()) throw UsageError("unknown option " + quote(option));

    std::string& value = values_[std::string(spec->name)];
    if (spec->value.empty()) {
      if (equals != std::string::npos) throw UsageError(option + " takes no value");
      continue;
    }
    if (equals != std::string::npos) {
      value = word->substr(equals + 1);
    } else if (word + 1 != words.end()) {
      value = *++word;
    }
    if (value.empty()) throw UsageError(option + " needs a value: " + std::string(spec->value));
  }
}

std::optional<std::string> Options::value(const std::string& name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace fabric
