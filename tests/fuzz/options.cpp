// The input is the value of --network, and also of --imex-channel.
#include "channels/request.h"
#include "config/config.h"
#include "fuzz.h"
#include "os/text.h"

namespace fabric::fuzz {

void options(std::string_view input) {
  constexpr uint32_t kMost = 8;
  const ChannelRequest request = parse_network_options(input, kMost);
  require(request.count >= 1 && request.count <= kMost, "the count is within the site's limit");
  if (to_lower(input).find("channel") == input.npos) {
    require(request.count == 1 && !request.per_segment, "a site's own options change nothing");
  }

  const uint32_t position = parse_channel_position(input);
  require(position <= kMostChannelsPerJob, "a position is one that a job can have");
  require((position == 0) == equals_ignoring_case(input, "none"), "only none means no channel");
}

}  // namespace fabric::fuzz
