#include "cli/people.h"

#include <pwd.h>

#include <algorithm>
#include <ctime>
#include <unordered_map>

namespace fabric {

const std::string& user_name(uint32_t user_id) {
  static std::unordered_map<uint32_t, std::string> names;
  const auto [entry, fresh] = names.try_emplace(user_id);
  const passwd* user = fresh ? getpwuid(user_id) : nullptr;
  if (user != nullptr) entry->second = user->pw_name;
  return entry->second;
}

std::string user_name_or_id(uint32_t user_id) {
  return user_name(user_id).empty() ? std::to_string(user_id) : user_name(user_id);
}

std::string show_time(Time time) {
  const time_t seconds = time / kSecond;
  tm parts{};
  char text[32] = "";
  if (localtime_r(&seconds, &parts) != nullptr) strftime(text, sizeof text, "%FT%T", &parts);
  return text;
}

std::string show_span(Time span) {
  const Time seconds = std::max<Time>(span, 0) / kSecond;
  if (seconds < 120) return std::to_string(seconds) + " s";
  if (seconds < 7200) return std::to_string(seconds / 60) + " min";
  return seconds < 172800 ? std::to_string(seconds / 3600) + " h"
                          : std::to_string(seconds / 86400) + " days";
}

}  // namespace fabric
