#include "channels/request.h"

#include "config/config.h"
#include "os/error.h"
#include "os/text.h"

namespace fabric {

ChannelRequest parse_network_options(std::string_view options, uint32_t most_channels) {
  ChannelRequest request;
  for (const std::string_view option : split(options, ",")) {
    const size_t equals = option.find('=');
    const std::string_view name = trim(option.substr(0, equals));
    const std::string_view value = equals == option.npos ? "" : trim(option.substr(equals + 1));
    if (equals_ignoring_case(name, "unique-channel-per-segment")) {
      if (equals != option.npos) {
        throw Error("--network=" + quote(option) + " is not valid; that option takes no value");
      }
      request.per_segment = true;
    } else if (equals_ignoring_case(name, "imex-channels")) {
      const auto count = parse_unsigned(value);
      if (!count || *count < 1 || *count > most_channels) {
        throw Error("--network=" + quote(option) + " is not valid; write imex-channels=N with N " +
                    "from 1 to " + std::to_string(most_channels) + " (ImexMaxChannelsPerJob)");
      }
      request.count = *count;
    }
  }
  return request;
}

uint32_t parse_channel_position(std::string_view text) {
  if (equals_ignoring_case(text, "none")) return 0;
  const auto position = parse_unsigned(text);
  if (!position || *position < 1 || *position > kMostChannelsPerJob) {
    throw Error("--imex-channel=" + quote(text) +
                " is not valid; give none, or a position in the job's channels counting from 1");
  }
  return *position;
}

}  // namespace fabric
