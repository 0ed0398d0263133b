#include "api/step.h"

#include <sys/sysmacros.h>

#include <atomic>
#include <cstdio>
#include <utility>

#include "api/barrier.h"
#include "api/setup.h"
#include "channels/request.h"
#include "node/devices.h"
#include "node/node_state.h"
#include "node/refused_steps.h"
#include "node/resources.h"
#include "os/error.h"
#include "os/privileges.h"
#include "os/text.h"

using namespace fabric;

static_assert(FABRIC_STEP_ENDS == static_cast<int>(StepEvent::ends));
static_assert(FABRIC_EXTERN_STEP == static_cast<int>(StepKind::external));
static_assert(FABRIC_OF_TASK == static_cast<int>(Holder::task));
static_assert(FABRIC_SPANK_PLUGIN == static_cast<int>(Plugin::spank));

namespace {

// Never destroyed, since slurmstepd's threads and exit handlers may outlive a static.
Lifecycle& step() {
  static Lifecycle* const instance = new Lifecycle(read_node_for, make_step_resources());
  return *instance;
}

// Set if not even the reason could be kept. Tasks inherit it.
bool lost_a_fact = false;

template <typename Body>
void refusing_on_failure(Body body) {
  if (guarded(body) < 0) fabric_step_note_failure(fabric_last_error());
}

class CallerEnvironment : public Environment {
 public:
  explicit CallerEnvironment(const fabric_environment* calls) : calls_(*calls) {}

  std::optional<std::string> get(const std::string& name) const override {
    const char* value = calls_.get(calls_.context, name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }
  void set(const std::string& name, const std::string& value) override {
    change(name, value.c_str());
  }
  void unset(const std::string& name) override { change(name, nullptr); }

 private:
  void change(const std::string& name, const char* value) const {
    if (calls_.set(calls_.context, name.c_str(), value) != 0) throw Error("cannot set " + name);
  }

  fabric_environment calls_;
};

GivenDevices ask_for_devices(void* record, fabric_list_devices* list_devices, Holder holder,
                             uint32_t local_rank) {
  GivenDevices given;
  const auto take = [](void* files, uint32_t major, uint32_t minor, bool has_it) {
    refusing_on_failure(
        [&] { (*static_cast<SlurmDevices*>(files))[makedev(major, minor)] |= has_it; });
  };
  const char* failure = list_devices(record, static_cast<fabric_holder>(holder), local_rank,
                                     &given.whole_job, take, &given.files);
  if (failure != nullptr)
    throw Error("RdmaFollows=gpu cannot learn the step's GPUs: " + std::string(failure));
  return given;
}

void show_warnings() {
  for (const std::string& warning : step().take_warnings())
    dprintf(STDERR_FILENO, "slurm-fabric: warning: %s\n", printable(warning).c_str());
}

}  // namespace

void fabric_step_note_setup(const fabric_slurm_setup* setup) {
  refusing_on_failure([&] { step().add_facts().slurm = from_c(setup); });
}

void fabric_step_note_kind(fabric_step_kind kind) {
  refusing_on_failure([&] { step().add_facts().kind = static_cast<StepKind>(kind); });
}

void fabric_step_note_job(uint32_t job_id, uint32_t user_id, uint32_t step_node_count) {
  refusing_on_failure([&] {
    StepFacts& facts = step().add_facts();
    facts.job_id = job_id;
    facts.user_id = user_id;
    facts.node_count = step_node_count;
  });
}

void fabric_step_note_record(void* record, fabric_list_devices* list_devices) {
  refusing_on_failure([&] {
    step().add_facts().given_devices = std::bind_front(ask_for_devices, record, list_devices);
  });
}

void fabric_step_note_channel_option(const char* option) {
  refusing_on_failure([&] { step().add_facts().channel_option = from_c(option); });
}

void fabric_step_note_device_table(const char* table, size_t size) {
  refusing_on_failure([&] {
    DeviceTable decoded = DeviceTable::decode({table, size});
    const std::string gres = decoded.gres;
    step().add_facts().tables[gres] = std::move(decoded);
  });
}

void fabric_step_note_units(const char* gres, const uint32_t* units, size_t count) {
  refusing_on_failure([&] {
    if (!step().facts().tables.contains(gres)) {
      throw Error("slurmd sent no table of its " + from_c(gres) + " devices; see its log");
    }
    step().add_facts().units[gres].assign(units, units + count);
  });
}

void fabric_step_set_gres_variables(const char* gres, bool whole_job,
                                    const fabric_environment* environment) {
  refusing_on_failure([&] {
    CallerEnvironment variables(environment);
    export_device_variables(step().facts(), gres, whole_job, variables);
  });
}

void fabric_step_note_failure(const char* reason) {
  if (guarded([&] { step().refuse(reason); }) < 0) lost_a_fact = true;
}

void fabric_step_begin(const char* grant, size_t size) {
  static std::atomic<bool> begun = false;
  if (begun.exchange(true)) return;
  refusing_on_failure([&] {
    step().add_facts().grant = std::string_view(grant, size);
    step().handle(StepEvent::begins, Plugin::switch_plugin);
  });
}

int fabric_step_handle(fabric_step_event event, fabric_plugin sender,
                       const fabric_environment* environment, const fabric_task* task) {
  refusing_on_failure([&] {
    if (lost_a_fact) throw Error("slurmstepd is out of memory");
    if (task != nullptr && event == FABRIC_TASK_ENTERS)
      step().note_task(task->local_rank, std::bind_front(task->shares_a_container, task->context));
    if (environment == nullptr) return;
    CallerEnvironment variables(environment);
    step().export_variables(variables);
  });
  const int result =
      guarded([&] { step().handle(static_cast<StepEvent>(event), static_cast<Plugin>(sender)); });
  if (result < 0) fabric_step_note_failure(fabric_last_error());
  if (result == 0 && task != nullptr && task->is_first) guarded(show_warnings);
  static bool has_ended = false;
  if (event == FABRIC_STEP_ENDS && !std::exchange(has_ended, true)) {
    guarded([] {
      if (step().is_refused()) count_refused_step();
    });
  }
  return result;
}

int fabric_task_forbid_exec() { return guarded(forbid_exec); }

int fabric_check_channel_option(const char* option) {
  return guarded([&] { parse_channel_position(from_c(option)); });
}
