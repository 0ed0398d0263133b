// usage: pool grant|save|rebuild|serve NODES FOLDER, or pool history EVENTS FOLDER
// Measures the core's work under slurmctld's job lock, and prints "NAME VALUE" lines. A
// rebuild starts from what "save" left in FOLDER.
#include <err.h>
#include <fcntl.h>
#include <malloc.h>

#include <cstdio>
#include <string>

#include "clock.h"
#include "inventory/values.h"
#include "made_up_cluster.h"
#include "os/file.h"
#include "status/history_format.h"

using namespace fabric;

namespace {

template <typename Action>
double mean_time(uint32_t count, Action action) {
  const double start = microseconds();
  for (uint32_t done = 0; done < count; ++done) action();
  return (microseconds() - start) / count;
}

// After a pause the caches are cold, and the journal's thread must be woken.
template <typename Action>
double mean_time_with_pauses(uint32_t count, useconds_t pause, Action action) {
  double sum = 0;
  for (uint32_t done = 0; done < count; ++done) {
    usleep(pause);
    sum += mean_time(1, action);
  }
  return sum / count;
}

void measure_grants(MadeUpCluster& cluster, uint32_t nodes) {
  const auto narrow = [&] { cluster.replace_a_job(); };
  const auto wide = [&] { cluster.run_job_on_all_nodes(); };
  // Events are dropped when their readers are far behind, which would flatter the figures.
  const auto let_readers_catch_up = [] { sleep(3); };
  // In a hundred jobs' time for each node, every number that is not held comes to be resting.
  mean_time(nodes * 110, narrow);
  let_readers_catch_up();
  printf("one-node-job %.3f\n", mean_time(50'000, narrow));
  let_readers_catch_up();
  printf("one-node-job-paced %.3f\n", mean_time_with_pauses(200, 1000, narrow));
  printf("one-node-job-rare %.3f\n", mean_time_with_pauses(10, 100'000, narrow));
  printf("all-node-job %.3f\n", mean_time(200, wide));
}

double status_mib(const std::string& key) {
  const std::string status = read_file("/proc/self/status", kLargestTable).value_or("");
  return std::stod(status.substr(status.find(key) + key.size())) / 1024;
}

void measure_rebuild(MadeUpCluster& cluster) {
  cluster.load_state();
  malloc_trim(0);
  // This resets the peak.
  write_all(Fd(open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC)), "clear_refs", "5");
  const double resident = status_mib("VmRSS:");
  cluster.start_controller();
  printf("rebuild %.3f\n", mean_time(1, [&] { cluster.recover(); }) / 1000);
  printf("rebuild-memory %.3f\n", status_mib("VmHWM:") - resident);
}

// Over fifty days, from 2,000 users.
void write_history(const Fd& folder, uint32_t events) {
  const Fd days = ensure_folder_at(folder, kHistoryFolder, 0755);
  for (uint32_t day = 0, job = 1; day < 50; ++day) {
    const Time time = wall_time() - Time{50 - day} * 86400 * kSecond;
    std::string lines;
    for (; job <= uint64_t{events} / 2 * (day + 1) / 50; ++job) {
      const Grant grant = {job, 1000 + job % 2000, time, {{"gb[00001-00018]", {1 + job % 2047}}}};
      for (const auto kind : {JobEvent::Kind::granted, JobEvent::Kind::released})
        lines += history_line({.kind = kind, .time = time, .job = {job}, .grant = grant.encode()});
    }
    replace_file_at(days, day_of(time), lines, 0644);
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) errx(2, "usage: pool ACTION COUNT FOLDER");
  const uint32_t nodes = std::stoi(words[2]);
  const std::string action = words[1];
  if (action == "history") return write_history(open_folder(words[3]), nodes), 0;
  MadeUpCluster cluster(words[3], nodes);
  if (action == "rebuild") {
    measure_rebuild(cluster);
  } else {
    cluster.start_controller();
    cluster.fill();
    if (action == "serve") pause();
    if (action == "grant") measure_grants(cluster, nodes);
    cluster.save_state();
  }
  fabric_controller_fini();
} catch (const std::exception& error) {
  errx(1, "%s", error.what());
}
