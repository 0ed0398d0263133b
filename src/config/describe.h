// A Config as the lines of a fabric.conf that needs no other file.
#pragma once

#include <string>
#include <vector>

#include "config/config.h"

namespace fabric {

std::vector<std::string> describe(const Config& config);

// Only what a node acts on. Its domain is the controller's business, unless that is `none`.
std::vector<std::string> describe_for_nodes(const Config& config);

// The same for one node, so that two Configs that it would act on alike give the same lines.
std::vector<std::string> describe_for_node(const Config& config, std::string_view node);

}  // namespace fabric
