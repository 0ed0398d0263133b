#include "cli/job_choice.h"

#include <algorithm>

#include "cli/options.h"
#include "os/text.h"

namespace fabric {

JobChoice::JobChoice(std::string_view text) {
  const UsageError mistake("--job takes ids such as 12, 10_2, 10_[2-5] or 11+1, not " +
                           quote(text));
  // Slurm's ranges of tasks are those of host lists, which allow no "+".
  std::string list(text);
  std::ranges::replace(list, '+', 'x');
  try {
    names_ = HostList(list).names();
  } catch (const Error&) {
    throw UsageError(mistake);
  }
  for (std::string& name : names_) {
    name.resize(std::min(name.find('.'), name.size()));
    const size_t separator = name.find_first_of("_x");
    const auto first = parse_unsigned(name.substr(0, separator));
    const auto second = separator != name.npos ? parse_unsigned(name.substr(separator + 1)) : 0;
    if (!first || !second || text.find('x') < text.find('.')) throw UsageError(mistake);
    name = std::to_string(*first) + (separator == name.npos ? ""
                                                            : (name[separator] == '_' ? "_" : "+") +
                                                                  std::to_string(*second));
  }
  if (names_.empty()) throw UsageError(mistake);
  std::ranges::sort(names_);
}

bool JobChoice::has(std::string_view id, std::string_view name) const {
  const auto is_named = [&](std::string_view text) {
    return std::binary_search(names_.begin(), names_.end(), text);
  };
  return is_named(id) || (name.size() > 2 && name != id &&
                          (is_named(name) || is_named(name.substr(0, name.find_first_of("_+")))));
}

}  // namespace fabric
