// What the controller decided for one run of a job. It travels in Slurm's signed credentials and
// saved state.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

using Channel = uint32_t;
constexpr Channel kNoChannel = 0;

// Microseconds of wall time, since they must mean the same after a restart.
using Time = int64_t;
constexpr Time kSecond = 1'000'000;
Time wall_time();

struct Grant {
  // The channels of some of the job's nodes: all of them, or one segment.
  struct Part {
    std::string nodes;
    std::vector<Channel> channels;
    bool operator==(const Part&) const = default;
  };

  uint32_t job_id = 0;
  uint32_t user_id = 0;
  Time issued = 0;
  std::vector<Part> parts;
  std::string nodes_without_channel;  // the job's nodes that are in ImexDomain=none
  std::string refusal;                // why steps must not start where there is a driver
  std::string warning;                // for the user, where there is a driver
  // With ImexDaemon=job, for a job with several nodes: those of each NVLink domain. From version 2.
  std::vector<std::string> daemon_groups;

  bool operator==(const Grant&) const = default;

  bool excludes(std::string_view node) const;
  std::vector<Channel> channels_on(std::string_view node) const;

  // Empty if the node is in none.
  std::string daemon_group_of(std::string_view node) const;

  std::string encode() const;
  // Throws Error if the bytes are damaged or come from a later release.
  static Grant decode(std::string_view bytes);
  // The same, into the memory that this one has.
  void read(std::string_view bytes);
};

// "channel 3", "channels 3,4" or "no channel".
std::string describe_channels(const std::vector<Channel>& channels);

}  // namespace fabric
