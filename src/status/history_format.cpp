#include "status/history_format.h"

#include <array>
#include <charconv>
#include <cstring>
#include <ctime>

#include "inventory/values.h"
#include "os/error.h"
#include "os/file.h"
#include "os/text.h"
#include "os/wire.h"
#include "status/job_facts.h"

namespace fabric {
namespace {

constexpr std::string_view kTag = "SFHI";
constexpr std::string_view kStart = "SFHI1\t";
constexpr size_t kChecksumDigits = 8;
constexpr size_t kLongestLine = 32 << 20;

template <typename Number>
bool read_number(std::string_view text, Number& number, int base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end();
}

bool has_checksum(std::string_view line) {
  if (line.size() <= kStart.size() + kChecksumDigits) return false;
  const size_t body = line.size() - kChecksumDigits;
  uint32_t checksum = 0;
  return read_number(line.substr(body), checksum, 16) &&
         checksum == checksum_of(line.substr(0, body));
}

// Damage may have taken a newline, and so joined sound records to the damaged one.
void salvage(std::string_view line, SkippedRecords& skipped,
             const std::function<void(const HistoryRecord&)>& visit) {
  if (line.starts_with(kTag) && !line.starts_with(kStart) && has_checksum(line)) {
    ++skipped.later_format;
    return;
  }
  ++skipped.damaged;
  HistoryRecord record;
  for (size_t start = line.find(kStart); start != line.npos; start = line.find(kStart, start + 1)) {
    size_t last_tab = start + kStart.size() - 1;
    for (int field = 0; field < 9 && last_tab != line.npos; ++field)
      last_tab = line.find('\t', last_tab + 1);
    if (last_tab != line.npos &&
        parse_history_line(line.substr(start, last_tab + 1 + kChecksumDigits - start), record))
      visit(record);
  }
}

}  // namespace

bool parse_history_line(std::string_view line, HistoryRecord& record) {
  if (!line.starts_with(kStart) || !has_checksum(line)) return false;
  line.remove_prefix(kStart.size());
  std::string_view time;
  for (std::string_view* field :
       {&time, &record.event, &record.job_id, &record.job, &record.user_id, &record.issued,
        &record.channels, &record.nodes, &record.reason}) {
    const size_t end = line.find('\t');
    if (end == line.npos) return false;
    *field = line.substr(0, end);
    line.remove_prefix(end + 1);
  }
  return read_number(time, record.time, 10);
}

std::string history_line(const JobEvent& event) {
  constexpr std::array kNames = {"granted", "released", "refused"};
  const JobFacts facts = facts_of(event);
  std::vector<std::string> channels;
  for (const Channel channel : facts.channels) channels.push_back(std::to_string(channel));
  std::string line(kStart);
  for (const std::string& field :
       {std::to_string(event.time), std::string(kNames.at(static_cast<size_t>(event.kind))),
        std::to_string(facts.job.id), facts.job.text(), std::to_string(facts.user_id),
        std::to_string(facts.issued), join(channels, ","), printable(facts.nodes),
        event.kind == JobEvent::Kind::released ? "" : printable(facts.reason)}) {
    (line += field) += '\t';
  }
  return line + to_hex(checksum_of(line), kChecksumDigits) + "\n";
}

std::string day_of(Time time) {
  const time_t seconds = time / kSecond;
  tm parts{};
  char name[32] = "";
  if (gmtime_r(&seconds, &parts) != nullptr) strftime(name, sizeof name, "%F", &parts);
  return name;
}

std::vector<std::string> list_days(const Fd& folder) {
  std::vector<std::string> names = list_folder(folder);
  std::erase_if(names, [](const std::string& name) {
    return name.size() != 10 || name[4] != '-' ||
           name.find_first_not_of("0123456789-") != name.npos;
  });
  return names;
}

void read_history(const Fd& file, const std::string& name, SkippedRecords& skipped,
                  const std::function<void(const HistoryRecord&)>& visit) {
  std::string buffer(1 << 18, '\0');
  size_t kept = 0;
  HistoryRecord record;
  while (const size_t got = check_call(
             TEMP_FAILURE_RETRY(read(file.get(), buffer.data() + kept, buffer.size() - kept)),
             "read ", name)) {
    std::string_view rest(buffer.data(), kept + got);
    for (size_t end = rest.find('\n'); end != rest.npos;
         rest.remove_prefix(end + 1), end = rest.find('\n')) {
      if (parse_history_line(rest.substr(0, end), record)) {
        visit(record);
      } else if (end > 0) {
        salvage(rest.substr(0, end), skipped, visit);
      }
    }
    kept = rest.size() < kLongestLine ? rest.size() : 0;
    memmove(buffer.data(), rest.data(), kept);
    if (kept == buffer.size()) buffer.resize(2 * kept);
  }
}

}  // namespace fabric
