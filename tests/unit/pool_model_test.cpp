// Drives the allocator at random beside a model that is too simple to be wrong.
#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "os/log.h"
#include "support/fake_scheduler.h"
#include "support/test.h"

using namespace fabric;

namespace {

constexpr Time kDelay = 20 * kSecond;
constexpr uint32_t kNodes = 6;

struct Layout {
  uint32_t count;
  uint32_t rack_size;

  uint32_t rack_of(uint32_t node) const { return node / rack_size; }
  std::string conf() const {
    std::string text = "ImexReuseDelay=20 imex_channel_count=" + std::to_string(count) + "\n";
    for (uint32_t node = 0; node < kNodes; ++node) {
      text +=
          "ImexDomain=r" + std::to_string(rack_of(node)) + " Nodes=n" + std::to_string(node) + "\n";
    }
    return text;
  }
};

// Every use of a channel there has ever been.
struct Use {
  uint32_t job;
  std::set<uint32_t> nodes;
  Channel channel;
  Time freed = INT64_MAX;
};

class Model {
 public:
  // When the channel was last freed in a rack of these nodes; INT64_MAX while it is held.
  Time freed(Channel channel, const std::set<uint32_t>& nodes, const Layout& layout) const {
    Time latest = 0;
    for (const Use& use : uses) {
      if (use.channel != channel) continue;
      for (const uint32_t theirs : use.nodes) {
        for (const uint32_t ours : nodes) {
          if (layout.rack_of(theirs) == layout.rack_of(ours)) latest = std::max(latest, use.freed);
        }
      }
    }
    return latest;
  }

  // Several may have been free equally long.
  std::set<Channel> right_choices(const std::set<uint32_t>& nodes, const Layout& layout, Time now,
                                  const std::set<Channel>& taken) const {
    std::map<Time, std::set<Channel>> by_age;
    for (Channel channel = 1; channel < layout.count; ++channel) {
      const Time time = taken.contains(channel) ? INT64_MAX : freed(channel, nodes, layout);
      if (time <= now - kDelay) return {channel};
      if (time != INT64_MAX) by_age[time].insert(channel);
    }
    return by_age.empty() ? std::set<Channel>() : by_age.begin()->second;
  }

  uint32_t free_count(const std::set<uint32_t>& nodes, const Layout& layout) const {
    uint32_t count = 0;
    for (Channel c = 1; c < layout.count; ++c) count += freed(c, nodes, layout) != INT64_MAX;
    return count;
  }

  void release(uint32_t job, Time now) {
    for (Use& use : uses) {
      if (use.job == job && use.freed == INT64_MAX) use.freed = now;
    }
    std::erase_if(uses, [&](const Use& use) { return use.freed < now - 2 * kDelay; });
  }

  std::vector<Use> uses;
};

class Run {
 public:
  explicit Run(unsigned seed) : random_(seed), slurm_(layout_.conf()) {}

  void step() {
    slurm_.now += pick(4) == 0 ? pick(8) * kSecond : 0;
    // An id that has ended starts again, as a requeued job's does.
    const uint32_t id = 1 + pick(14);
    const auto job = slurm_.job(id);
    if (pick(40) == 0) {
      restart();
    } else if (job.running) {
      slurm_.begin_to_end(id);
    } else if (job.completing) {
      slurm_.end(id);
      model_.release(id, slurm_.now);
      if (pick(2) == 0) slurm_.jobs.erase(id);
    } else {
      start(id);
    }
  }

  int granted = 0;
  int refused = 0;

 private:
  uint32_t pick(uint32_t choices) { return random_() % choices; }

  void restart() {
    if (pick(3) == 0) layout_ = {4 + pick(5), 1 + pick(kNodes)};
    slurm_.restart(layout_.conf());
    // The first start after a restart rebuilds the pools. Until then no release is noticed.
    slurm_.could_start({"n0"});
  }

  void start(uint32_t id) {
    std::set<uint32_t> nodes;
    test::FakeScheduler::Record record;
    for (uint32_t left = 1 + pick(3); left > 0; --left) nodes.insert(pick(kNodes));
    for (const uint32_t node : nodes) record.nodes += "n" + std::to_string(node) + ",";
    const uint32_t wanted = 1 + pick(2);
    record.network = "imex-channels=" + std::to_string(wanted);

    const bool fits = model_.free_count(nodes, layout_) >= wanted;
    EXPECT_EQ(slurm_.could_start(record), fits);
    const Grant grant = slurm_.start(id, record);
    EXPECT_EQ(grant.refusal.empty(), fits);
    ++(fits ? granted : refused);
    if (!fits) return;

    std::set<Channel> taken;
    for (const Channel channel : grant.parts.at(0).channels) {
      EXPECT(model_.right_choices(nodes, layout_, slurm_.now, taken).contains(channel));
      taken.insert(channel);
    }
    EXPECT_EQ(taken.size(), wanted);
    for (const Channel channel : taken) model_.uses.push_back({id, nodes, channel});
  }

  std::minstd_rand random_;
  Layout layout_ = {6, 2};
  test::FakeScheduler slurm_;
  Model model_;
};

}  // namespace

TEST(the_allocator_agrees_with_the_model_through_starts_ends_requeues_and_restarts) {
  set_log_sink([](int, const char*) {});
  for (unsigned seed = 1; seed <= test::rounds(12); ++seed) {
    Run run(seed);
    for (int step = 0; step < 1000; ++step) run.step();
    EXPECT(run.granted > 50 && run.refused > 10);
  }
}

namespace {

// Trays report, fall silent, move and arrive, under lines that may be wrong or missing. A number is
// given if and only if no job has it on nodes that could then share a domain with the new job's.
class HardwareRun {
 public:
  HardwareRun(unsigned seed, bool automatic)
      : random_(seed), automatic_(automatic), slurm_(new_conf()) {}

  void step() {
    const uint32_t id = 1 + pick(8);
    const uint32_t event = pick(24);
    if (event == 0) {
      slurm_.restart(pick(2) == 0 ? new_conf() : conf_);
      slurm_.now += Ledger::kForgottenJobGrace;
    } else if (event < 4) {
      slurm_.report(name(pick(kNodes)), event == 1 ? "" : "uuid" + std::to_string(pick(4)));
    } else if (!live_.contains(id)) {
      start(id);
    } else if (event < 10) {
      grow(id);
    } else {
      slurm_.could_start({"n0"});
      slurm_.end(id);
      live_.erase(id);
    }
  }

  int granted = 0;
  int refused = 0;
  int grown = 0;

 private:
  static constexpr Channel kCount = 4;
  static std::string name(uint32_t node) { return "n" + std::to_string(node); }
  uint32_t pick(uint32_t choices) { return random_() % choices; }

  std::string new_conf() {
    conf_ = "imex_channel_count=4 ImexAutoDomains=" + std::string(automatic_ ? "yes\n" : "no\n");
    for (uint32_t node = 0; node < kNodes; ++node) {
      lines_[node] = pick(3) < (automatic_ ? 2 : 1) ? 0 : 1 + pick(4);
      if (lines_[node] != 0)
        conf_ += "ImexDomain=r" + std::to_string(lines_[node]) + " Nodes=" + name(node) + "\n";
    }
    return conf_;
  }

  NodePlace place(uint32_t node) const {
    const auto found = slurm_.places.find(name(node));
    return found != slurm_.places.end() ? found->second : NodePlace();
  }

  bool could_share(uint32_t one, uint32_t other) const {
    if (automatic_ && !(place(one).current && place(other).current)) return true;
    std::set<uint32_t> reached = {one};
    for (uint32_t round = 0; round < kNodes * kNodes * kNodes; ++round) {
      const uint32_t from = round % kNodes;
      const uint32_t to = round / kNodes % kNodes;
      const bool known = !place(from).cluster.empty() && !place(to).cluster.empty();
      const bool on_one_line =
          lines_[from] == lines_[to] && (!automatic_ || (known && lines_[to] != 0));
      if (reached.contains(from) &&
          (on_one_line || (known && place(from).cluster == place(to).cluster)))
        reached.insert(to);
    }
    return reached.contains(other);
  }

  bool is_taken(Channel channel, const std::set<uint32_t>& nodes, uint32_t own) const {
    for (const auto& [id, use] : live_) {
      for (const uint32_t theirs : use.nodes) {
        const auto beside = [&](uint32_t ours) { return could_share(theirs, ours); };
        if (id != own && use.channel == channel && std::ranges::any_of(nodes, beside)) return true;
      }
    }
    return false;
  }

  void start(uint32_t id) {
    const std::set<uint32_t> nodes = {pick(kNodes), pick(2) * pick(kNodes)};
    const Channel channel = slurm_.start_on(id, name(*nodes.begin()) + "," + name(*nodes.rbegin()));
    if (channel != kNoChannel) {
      EXPECT(!is_taken(channel, nodes, id));
      live_[id] = {.job = id, .nodes = nodes, .channel = channel};
      ++granted;
      return;
    }
    for (Channel other = 1; other < kCount; ++other) EXPECT(is_taken(other, nodes, id));
    slurm_.end(id);
    ++refused;
  }

  void grow(uint32_t id) {
    Use& use = live_[id];
    const uint32_t node = pick(kNodes);
    if (use.nodes.contains(node) || slurm_.grow(id, name(node)).channels_on(name(node)).empty())
      return;
    // What was learned since its start may have put it beside a job with its number already.
    EXPECT(!is_taken(use.channel, {node}, id) || is_taken(use.channel, use.nodes, id));
    use.nodes.insert(node);
    ++grown;
  }

  std::minstd_rand random_;
  bool automatic_;
  std::array<uint32_t, kNodes> lines_{};  // 0 for a node that no line lists
  std::string conf_;
  test::FakeScheduler slurm_;
  std::map<uint32_t, Use> live_;
};

}  // namespace

TEST(no_number_is_given_twice_as_trays_report_and_move_and_jobs_grow) {
  set_log_sink([](int, const char*) {});
  for (unsigned seed = 1; seed <= test::rounds(16); ++seed) {
    HardwareRun run(seed, seed % 2 == 0);
    for (int step = 0; step < 600; ++step) run.step();
    EXPECT(run.granted > 50 && run.refused > 5 && run.grown > 5);
  }
}
