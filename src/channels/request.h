// What a user asks for on the command line. Errors are worded for that user.
#pragma once

#include <cstdint>
#include <string_view>

namespace fabric {

struct ChannelRequest {
  uint32_t count = 1;
  bool per_segment = false;
};

// Reads a job's --network list. Options that are not ours are left to the site.
ChannelRequest parse_network_options(std::string_view options, uint32_t most_channels);

// Reads srun's --imex-channel: a position in the job's channels from 1, or 0 for "none".
uint32_t parse_channel_position(std::string_view text);

}  // namespace fabric
