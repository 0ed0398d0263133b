#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "channels/allocator.h"
#include "config/config.h"
#include "temp_tree.h"

namespace fabric::test {

// Plays slurmctld's part toward an Allocator: its job records, its clock and its restarts.
class FakeScheduler : public Scheduler {
 public:
  struct Record {
    std::string nodes;
    std::string network;
    uint32_t het_id = 0;
    std::vector<const char*> segments;
    bool running = false;
    bool completing = false;
    GrantHandle grant = kNoGrant;
    std::string saved_grant;
  };

  explicit FakeScheduler(const std::string& fabric_conf) { start_allocator(fabric_conf); }

  std::optional<Job> find_job(uint32_t id) const override {
    const auto found = jobs.find(id);
    if (found == jobs.end()) return std::nullopt;
    const Record& r = found->second;
    return Job{id,      r.het_id, 1000,      r.running, r.completing,
               r.grant, r.nodes,  r.network, r.segments};
  }
  void for_each_job(const std::function<void(const Job&)>& visit) const override {
    for (const auto& entry : jobs) visit(job(entry.first));
  }
  bool has_node(const std::string& /*name*/) const override { return true; }
  bool tracing() const override { return false; }

  Job job(uint32_t id) const { return find_job(id).value_or(Job()); }

  Grant start(uint32_t id, Record record) {
    record.grant = jobs[id].grant;
    record.running = true;
    jobs[id] = std::move(record);
    jobs[id].grant = allocator->start(job(id), tick());
    return Grant::decode(allocator->encoded(jobs[id].grant, now));
  }
  // The first channel of a new job, or kNoChannel.
  Channel start_on(uint32_t id, const std::string& nodes) {
    const Grant grant = start(id, {nodes});
    return grant.parts.empty() ? kNoChannel : grant.parts[0].channels[0];
  }
  bool could_start(const Record& r) {
    return allocator->can_start({.id = 1 << 30,
                                 .het_id = r.het_id,
                                 .nodes = r.nodes,
                                 .network = r.network,
                                 .segments = r.segments},
                                tick());
  }
  void begin_to_end(uint32_t id) {
    jobs[id].running = false;
    jobs[id].completing = true;
    allocator->complete(jobs[id].grant, now);
  }
  void end(uint32_t id) {
    begin_to_end(id);
    jobs[id].completing = false;
    allocator->encoded(jobs[id].grant, tick());
  }

  // With no cluster the node has the driver and no identity. Its last one is remembered.
  void report(const std::string& node, const std::string& cluster, bool has_driver = true) {
    NodePlace& place = places[node];
    place = {.has_driver = has_driver,
             .cluster = cluster.empty() ? place.cluster : cluster,
             .current = !cluster.empty()};
    allocator->note_node(node, place, tick());
  }
  // The job takes over more nodes, and starts a step.
  Grant grow(uint32_t id, const std::string& nodes) {
    jobs[id].nodes += "," + nodes;
    return Grant::decode(allocator->encoded(jobs[id].grant, tick()));
  }

  void save() {
    for (auto& [id, record] : jobs) record.saved_grant = allocator->encoded(record.grant, tick());
  }
  // Starts from what was saved last.
  void start_allocator(const std::string& fabric_conf) {
    allocator.reset();
    allocator = std::make_unique<Allocator>(parse_config(fabric_conf, "fabric.conf", ""),
                                            state.root(), *this);
    allocator->restore(tick(), places);
    for (auto& [id, record] : jobs) {
      record.grant = record.saved_grant.empty() ? kNoGrant : allocator->adopt(record.saved_grant);
    }
  }
  void restart(const std::string& fabric_conf) {
    save();
    start_allocator(fabric_conf);
  }

  Time tick() { return now += 1000; }

  TempTree state;
  std::map<uint32_t, Record> jobs;
  NodePlaces places;
  Time now = 1'000'000 * kSecond;
  std::unique_ptr<Allocator> allocator;
};

}  // namespace fabric::test
