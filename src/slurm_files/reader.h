// Reads Slurm's own configuration files by the rules of Slurm's parser. What that would refuse is
// passed over, since Slurm itself reports it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "slurm_files/conf_folder.h"
#include "syntax/lines.h"

namespace fabric {

// The lines of a file of Key=Value pairs, with those of the files that it includes in their place.
// A missing file has none. One that cannot be read, or an included one that is missing, throws
// Error.
std::vector<ConfigLine> read_slurm_settings(const ConfFolder& folder, const std::string& name);

// The paths of the plugins in plugstack.conf, whose syntax and includes are its own.
std::vector<std::string> read_spank_plugins(const ConfFolder& folder, const std::string& name);

// The file name on an Include line, with %c as yet unreplaced. Empty for any other line.
std::string_view included_name(std::string_view line);
std::string with_cluster_name(std::string name, std::string_view cluster_name);

// With its newline.
std::string format_slurm_line(const std::vector<Setting>& settings);

// Empty if the line does not have the key.
std::string setting_of(const ConfigLine& line, std::string_view key);
// The last value that any line gives the key.
std::string setting_of(const std::vector<ConfigLine>& lines, std::string_view key);

// Whether a comma-separated value of slurm.conf has this entry, with or without "TYPE/" before it.
bool lists_entry(std::string_view list, std::string_view entry);

}  // namespace fabric
