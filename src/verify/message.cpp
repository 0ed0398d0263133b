#include "verify/message.h"

#include <random>
#include <utility>

#include "os/wire.h"

namespace fabric {

constexpr size_t kLongestPart = 700;

std::string to_line(const Message& message) {
  return message.dump(-1, ' ', /*ensure_ascii=*/true, Message::error_handler_t::replace);
}

std::string frame_reply(const std::string& node, const Message& reply) {
  const std::string text = to_line(reply);
  std::string lines;
  for (size_t at = 0; at < text.size(); at += kLongestPart) {
    const char* mark = at + kLongestPart < text.size() ? " +" : " .";
    lines += "@sfabric " + node + mark + text.substr(at, kLongestPart) + "\n";
  }
  return lines;
}

std::optional<std::pair<std::string, Message>> ReplyReader::take(std::string_view line) {
  line.remove_prefix(line.find(' ') + 1);
  const size_t gap = line.find(' ');
  if (gap == line.npos || gap + 2 > line.size()) return std::nullopt;
  const std::string node(line.substr(0, gap));
  started_[node] += line.substr(gap + 2);
  if (line[gap + 1] == '+') return std::nullopt;
  Message reply = Message::parse(std::exchange(started_[node], ""), nullptr, false);
  if (!reply.is_object()) return std::nullopt;
  return std::pair(node, std::move(reply));
}

std::string test_pattern(const std::string& seed, size_t size) {
  std::mt19937 generator(checksum_of(seed));
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(generator());
  return bytes;
}

}  // namespace fabric
