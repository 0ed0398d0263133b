#include "api/controller.h"

#include <utility>

#include "api/barrier.h"
#include "api/controller_state.h"
#include "api/setup.h"
#include "channels/allocator.h"
#include "config/load.h"
#include "os/error.h"
#include "os/log.h"
#include "slurm_files/reader.h"
#include "status/publisher.h"

using namespace fabric;

namespace {

std::string_view view_of(const char* text) { return text != nullptr ? text : ""; }

Job job_from_c(const fabric_job& job) {
  return {.id = job.id,
          .het_id = job.het_id,
          .user_id = job.user_id,
          .running = job.running,
          .completing = job.completing,
          .grant = job.grant,
          .nodes = view_of(job.nodes),
          .network = view_of(job.network),
          .segments = {job.segments, job.segment_count},
          .array_id = job.array_id,
          .array_task = job.array_task,
          .het_offset = job.het_offset,
          .pending = job.pending,
          .waits_for_channel = job.waits_for_channel};
}

class SlurmScheduler : public Scheduler {
 public:
  explicit SlurmScheduler(const fabric_scheduler& calls) : calls_(calls) {}

  std::optional<Job> find_job(uint32_t id) const override {
    fabric_job job{};
    return calls_.find_job(id, &job) ? std::optional(job_from_c(job)) : std::nullopt;
  }

  // An exception must not pass through Slurm's list code, which holds a lock.
  void for_each_job(const std::function<void(const Job&)>& visit) const override {
    bool failed = false;
    auto guarded_visit = [&](const fabric_job* job) {
      failed = failed || guarded([&] { visit(job_from_c(*job)); }) < 0;
    };
    calls_.for_each_job(
        [](const fabric_job* job, void* context) {
          (*static_cast<decltype(guarded_visit)*>(context))(job);
        },
        &guarded_visit);
    if (failed) throw Error(fabric_last_error());
  }

  bool has_node(const std::string& name) const override { return calls_.has_node(name.c_str()); }
  bool tracing() const override { return calls_.tracing(); }

 private:
  fabric_scheduler calls_;
};

struct Controller {
  Controller(const SlurmSetup& slurm, const Config& config, const fabric_scheduler& calls)
      : scheduler(calls), allocator(config, slurm.state_save_location, scheduler) {
    if (calls.lock_jobs != nullptr)
      publisher.emplace(config, slurm, allocator,
                        JobLock{.lock = calls.lock_jobs, .unlock = calls.unlock_jobs});
  }

  SlurmScheduler scheduler;
  Allocator allocator;
  std::optional<Publisher> publisher;
};

// A plain pointer, so that nothing is destroyed at exit while Slurm's threads may still call.
Controller* controller = nullptr;

Allocator& allocator() {
  if (controller == nullptr) throw Error("the channel pool has not been started");
  return controller->allocator;
}

}  // namespace

int fabric_controller_init(const fabric_slurm_setup* setup, const fabric_scheduler* scheduler) {
  return guarded([&] {
    fabric_controller_fini();
    const SlurmSetup slurm = from_c(setup);
    const Config config = load_config(slurm);
    controller = new Controller(slurm, config, *scheduler);
    controller_state().allocator = &controller->allocator;
    if (lists_entry(slurm.node_features_plugins, "fabric") ||
        (!config.imex_auto_domains && config.domains.empty()))
      return;
    log_warning(std::string("without node_features/fabric the controller cannot know which nodes "
                            "share an NVLink domain, so ") +
                (config.imex_auto_domains ? "ImexAutoDomains gives one pool"
                                          : "it must trust the ImexDomain lines") +
                "; add it to NodeFeaturesPlugins");
  });
}

void fabric_controller_fini() {
  controller_state().allocator = nullptr;
  delete std::exchange(controller, nullptr);
}

int fabric_controller_restore() {
  return guarded([] {
    NodePlaces places;
    if (const auto& memory = controller_state().memory) {
      for (const auto& [name, node] : memory->load()) places[name] = node.place();
    }
    allocator().restore(wall_time(), std::move(places));
    if (controller->publisher) controller->publisher->begin();
  });
}

int fabric_controller_save() {
  return guarded([] {
    allocator().save();
    if (controller->publisher) controller->publisher->end();
  });
}

bool fabric_is_grant_handle(uint64_t value) { return Ledger::could_be_handle(value); }

int fabric_controller_can_start(const fabric_job* job, bool* answer) {
  return guarded([&] { *answer = allocator().can_start(job_from_c(*job), wall_time()); });
}

int fabric_controller_start(const fabric_job* job, uint64_t* grant) {
  return guarded([&] { *grant = allocator().start(job_from_c(*job), wall_time()); });
}

int fabric_controller_complete(uint64_t grant) {
  return guarded([&] { allocator().complete(grant, wall_time()); });
}

int fabric_controller_adopt(const char* bytes, size_t size, uint64_t* grant) {
  return guarded([&] { *grant = allocator().adopt({bytes, size}); });
}

int fabric_controller_encode(uint64_t grant, fabric_bytes_sink sink, void* context) {
  return guarded([&] {
    const std::string bytes = allocator().encoded(grant, wall_time());
    sink(bytes.data(), bytes.size(), context);
  });
}

uint32_t fabric_grant_channel(const char* bytes, size_t size, const char* node) {
  std::vector<Channel> channels;
  guarded([&] { channels = Grant::decode({bytes, size}).channels_on(view_of(node)); });
  return channels.empty() ? kNoChannel : channels.front();
}
