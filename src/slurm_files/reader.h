// Reads Slurm's own configuration files, leniently: Slurm itself reports their faults.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/lines.h"

namespace fabric {

// The lines of a file, with those of the files that it includes in their place. A file that is
// missing has none. One that cannot be read throws Error.
std::vector<std::string> read_slurm_lines(const std::string& path);

// The same for a file of Key=Value lines. Other lines are dropped.
std::vector<ConfigLine> read_slurm_settings(const std::string& path);

// Empty if the line does not have the key.
std::string setting_of(const ConfigLine& line, std::string_view key);
// The last value that any line gives the key.
std::string setting_of(const std::vector<ConfigLine>& lines, std::string_view key);

// Whether a comma-separated value of slurm.conf has this entry, with or without "TYPE/" before it.
bool lists_entry(std::string_view list, std::string_view entry);

}  // namespace fabric
