// slurm.conf's syntax, without meaning: lines of Key=Value pairs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

struct Setting {
  std::string key;  // as written
  std::string value;
};

struct ConfigLine {
  std::string place;  // "PATH line N", for messages
  std::vector<Setting> settings;
};

// Visits each line that is left once comments and a byte order mark are removed and continued
// lines are joined, with the number of its first line in the file.
void for_each_logical_line(std::string_view text,
                           const std::function<void(size_t, std::string_view)>& visit);

// Splits one logical line at white space. Throws Error, which starts with the place.
ConfigLine parse_line(std::string_view line, std::string place);

// Splits an option string such as SwitchParameters at commas and white space.
ConfigLine parse_parameters(std::string_view text, std::string place);

}  // namespace fabric
