#include <fcntl.h>

#include "os/file.h"
#include "os/text.h"
#include "status/history_writer.h"
#include "status/status_files.h"
#include "support/temp_tree.h"
#include "support/test.h"

using namespace fabric;
using Kind = JobEvent::Kind;

namespace {

constexpr Time kDay = 86'400 * kSecond;
constexpr Time kNoon = 20'000 * kDay + kDay / 2;

JobEvent event(Kind kind, uint32_t job, Time time = kNoon) {
  const Grant grant = {
      .job_id = job, .issued = time, .parts = {{.nodes = "n[1-2]", .channels = {7}}}};
  return {.kind = kind, .time = time, .job = {.id = job}, .grant = grant.encode()};
}

// "granted1 released1", of all days.
std::string events_in(const std::string& path, SkippedRecords& skipped) {
  const Fd folder = open_folder(path);
  std::vector<std::string> events;
  for (const std::string& day : list_days(folder)) {
    read_history(Fd(openat(folder.get(), day.c_str(), O_RDONLY | O_CLOEXEC)), day, skipped,
                 [&](const HistoryRecord& record) {
                   events.push_back(std::string(record.event) + std::string(record.job));
                 });
  }
  return join(events, " ");
}

std::string events_in(const test::TempTree& state) {
  SkippedRecords skipped;
  return events_in(state.path(kHistoryFolder), skipped);
}

}  // namespace

TEST(any_damaged_byte_or_cut_costs_only_its_record) {
  const std::string first = history_line(event(Kind::granted, 1));
  const std::string middle = history_line(event(Kind::granted, 2));
  const std::string last = history_line(event(Kind::granted, 3));
  const test::TempTree tree;
  for (size_t at = 0; at < middle.size(); ++at) {
    std::string changed = middle;
    changed[at] = '\0';
    for (const std::string& damaged : {changed, middle.substr(0, at) + "#"}) {
      tree.file("2024-10-04", first + damaged + last);
      SkippedRecords skipped;
      EXPECT_EQ(events_in(tree.root(), skipped),
                at + 1 < middle.size() ? "granted1 granted3" : "granted1 granted2 granted3");
      EXPECT_EQ(skipped.damaged, 1);
    }
  }
}

TEST(a_users_text_stays_in_its_field) {
  const Grant grant = {.job_id = 1, .refusal = "x\n" + history_line(event(Kind::granted, 2))};
  const test::TempTree tree;
  tree.file("2024-10-04", history_line({.kind = Kind::refused, .grant = grant.encode()}));
  SkippedRecords skipped;
  EXPECT_EQ(events_in(tree.root(), skipped), "refused1");
}

TEST(days_older_than_history_keep_are_removed) {
  const test::TempTree state;
  HistoryWriter writer(2 * kDay, false);
  for (uint32_t day = 0; day < 5; ++day) {
    writer.add(event(Kind::granted, day, kNoon + day * kDay));
    writer.write(open_folder(state.root()), kNoon + day * kDay);
  }
  EXPECT_EQ(events_in(state), "granted2 granted3 granted4");
  HistoryWriter(0, false).write(open_folder(state.root()), kNoon);
  EXPECT_EQ(events_in(state), "");
}

TEST(after_a_crash_no_release_is_doubled_and_a_running_jobs_grant_is_made_good) {
  const test::TempTree state;
  HistoryWriter before(kDay, false);
  for (const JobEvent& done :
       {event(Kind::granted, 1), event(Kind::granted, 2), event(Kind::released, 1)})
    before.add(done);
  before.write(open_folder(state.root()), kNoon);

  JobsEncoder holders;
  for (const JobEvent& job : {event(Kind::granted, 2), event(Kind::granted, 3, kNoon + 1)})
    holders.add(job);
  HistoryWriter after(kDay, false);
  after.resume(kNoon + kSecond, std::move(holders).finish({}));
  for (const uint32_t job : {1, 2}) after.add(event(Kind::released, job));
  after.write(open_folder(state.root()), kNoon + kSecond);
  EXPECT_EQ(events_in(state), "granted1 granted2 released1 granted3 released2");
}
