#include <pwd.h>

#include <algorithm>
#include <limits>

#include "cli/commands.h"
#include "cli/job_choice.h"
#include "cli/json_document.h"
#include "cli/people.h"
#include "cli/status_folder.h"
#include "os/text.h"

namespace fabric {
namespace {

struct Query {
  std::optional<JobChoice> jobs;
  std::vector<std::string> user_ids;
  std::string channel;
  Time since = 0;
  Time until = std::numeric_limits<Time>::max();

  bool has_channel(std::string_view list) const {
    for (size_t at = list.find(channel); at != list.npos; at = list.find(channel, at + 1)) {
      const size_t end = at + channel.size();
      if ((at == 0 || list[at - 1] == ',') && (end == list.size() || list[end] == ',')) return true;
    }
    return false;
  }

  bool matches(const HistoryRecord& record) const {
    return record.time >= since && record.time <= until &&
           (channel.empty() || has_channel(record.channels)) &&
           (user_ids.empty() || std::ranges::count(user_ids, record.user_id) > 0) &&
           (!jobs || jobs->has(record.job_id, record.job));
  }
};

Time time_of(const std::string& text, const Site& site) {
  if (!site.slurm) throw Error("Slurm's library reads the times, but " + site.why_no_slurm);
  const int64_t since_epoch = text.empty() ? 0 : site.slurm->parse_time(text);
  if (since_epoch <= 0)
    throw UsageError(
        quote(text) +
        " is no time; write it as for sacct, such as 2026-03-01T14:00, 14:00 or now-2days");
  return since_epoch * kSecond;
}

std::string id_of_user(std::string_view name) {
  if (const passwd* user = getpwnam(std::string(name).c_str())) return std::to_string(user->pw_uid);
  if (const auto id = parse_unsigned(name)) return std::to_string(*id);
  throw UsageError("there is no user " + quote(name) + "; for one that is gone, give the number");
}

Query query_of(const Options& options, const Site& site) {
  Query query;
  if (const auto jobs = options.value("job")) query.jobs.emplace(*jobs);
  if (const auto users = options.value("user")) {
    for (const std::string_view user : split(*users, ","))
      query.user_ids.push_back(id_of_user(user));
    if (query.user_ids.empty()) throw UsageError("--user takes names or numbers");
  }
  if (const auto text = options.value("channel")) {
    const auto number = parse_unsigned(*text);
    if (!number) throw UsageError("--channel takes a number, not " + quote(*text));
    query.channel = std::to_string(*number);
  }
  if (const auto since = options.value("since")) query.since = time_of(*since, site);
  if (const auto until = options.value("until")) query.until = time_of(*until, site) + kSecond - 1;
  if (query.since > query.until) throw UsageError("--since is later than --until");
  return query;
}

uint64_t number_in(std::string_view field) { return parse_unsigned(field).value_or(0); }

Json json_of(const HistoryRecord& record) {
  return {{"time", record.time / kSecond},
          {"event", record.event},
          {"job_id", number_in(record.job_id)},
          {"job", record.job},
          {"user", user_name_or_id(number_in(record.user_id))},
          {"user_id", number_in(record.user_id)},
          {"nodes", record.nodes},
          {"channels", each(split(record.channels, ","), number_in)},
          {"reason", record.reason}};
}

// The widths are fixed, since the lines are printed as they are read.
std::string line_of(std::initializer_list<std::string_view> cells) {
  constexpr size_t kWidths[] = {19, 8, 12, 10, 8, 0, 0};
  std::string line;
  const size_t* width = kWidths;
  for (const std::string_view cell : cells) {
    line += printable(cell);
    line.append(std::max(*width++, cell.size()) - cell.size() + 2, ' ');
  }
  line.resize(line.find_last_not_of(' ') + 1);
  return line + "\n";
}

}  // namespace

int history_command(const Options& options, Console& console) {
  const Site site = find_site(options, kExitFailure);
  const Query query = query_of(options, site);
  if (site.config.history_keep_seconds == 0)
    throw Error("no history is kept, since fabric.conf has HistoryKeep=0");
  const StatusFolder folder(site);

  std::optional<StreamedDocument> json;
  bool has_begun = false;
  const auto begin = [&] {
    if (std::exchange(has_begun, true)) return;
    if (options.has("json")) {
      json.emplace(console, Json::object(), "events");
    } else {
      console.out = line_of({"TIME", "EVENT", "JOB", "USER", "CHANNELS", "NODES"});
    }
  };
  folder.read_history(query.since, console, [&](const HistoryRecord& record) {
    if (!query.matches(record)) return;
    begin();
    if (json) return json->add(json_of(record));
    console.out +=
        line_of({show_time(record.time), record.event, record.job,
                 user_name_or_id(number_in(record.user_id)),
                 record.channels.empty() ? "-" : record.channels, record.nodes, record.reason});
    console.pass_on();
  });
  begin();
  if (json) json->finish();
  return 0;
}

}  // namespace fabric
