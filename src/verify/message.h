// What `sfabric verify` and its agents say to each other, through srun's standard input and output.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace fabric {

using Message = nlohmann::json;
using MessageByNode = std::map<std::string, Message>;

// One line, without its end.
std::string to_line(const Message& message);

// srun keeps only short lines of different tasks apart, so a reply is several.
std::string frame_reply(const std::string& node, const Message& reply);

class ReplyReader {
 public:
  static bool is_part_of_reply(std::string_view line) { return line.starts_with("@sfabric "); }
  // Gives the node and its reply at the last line.
  std::optional<std::pair<std::string, Message>> take(std::string_view line);

 private:
  std::map<std::string, std::string> started_;
};

// Bytes that another node can make again from the seed, and that no other seed gives.
std::string test_pattern(const std::string& seed, size_t size);

}  // namespace fabric
