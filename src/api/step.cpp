#include "api/step.h"

#include <cstdio>

#include "api/barrier.h"
#include "api/setup.h"
#include "channels/request.h"
#include "node/step.h"
#include "os/error.h"
#include "os/text.h"

using namespace fabric;

namespace {

bool has_spank = false;

// Never destroyed, since slurmstepd's threads and exit handlers may outlive a static.
Step& step() {
  static Step* const instance = new Step;
  return *instance;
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

}  // namespace

int fabric_stepd_init() {
  return guarded([] { step().load_settings(); });
}

int fabric_setup_imex_channel(uint32_t channel) {
  return guarded([&] { step().enter_view(channel); });
}

int fabric_step_take_grant(const char* bytes, size_t size) {
  return guarded([&] { step().take_grant({bytes, size}); });
}

int fabric_step_take_grant_from_extern_step(uint32_t job_id, uint32_t user_id) {
  return guarded([&] { step().take_grant_from_extern_step(job_id, user_id); });
}

int fabric_step_choose_channel(const char* option) {
  return guarded([&] { step().choose_position(parse_channel_position(from_c(option))); });
}

int fabric_step_add_devices(const char* table, size_t size) {
  return guarded([&] { step().devices().add_table(DeviceTable::decode({table, size})); });
}

int fabric_step_allocate_devices(const char* gres, const uint32_t* units, size_t count,
                                 const fabric_environment* environment) {
  return guarded([&] {
    step().devices().allocate(gres, {units, units + count});
    CallerEnvironment variables(environment);
    step().devices().export_to(variables, gres);
  });
}

int fabric_check_channel_option(const char* option) {
  return guarded([&] { parse_channel_position(from_c(option)); });
}

void fabric_step_note_spank() { has_spank = true; }

bool fabric_step_has_spank() { return has_spank; }

bool fabric_step_expects_spank() {
  bool answer = false;
  guarded([&] { answer = step().settings().spank_loaded; });
  return answer;
}

uint32_t fabric_step_channel() {
  Channel channel = kNoChannel;
  if (guarded([&] { channel = step().channel(); }) < 0) fabric_step_refuse();
  return channel;
}

int fabric_step_export_channel(const fabric_environment* environment) {
  return guarded([&] {
    CallerEnvironment variables(environment);
    step().export_channel_to(variables);
  });
}

bool fabric_step_may_enter_view_early() {
  bool answer = false;
  guarded([&] { answer = step().may_enter_view_early(); });
  return answer;
}

int fabric_step_mount_job_view() {
  return guarded([] { step().mount_job_view(); });
}

int fabric_step_locate_cgroup() {
  return guarded([] { step().locate_cgroup(); });
}

int fabric_step_fence_if_safe_early() {
  return guarded([] { step().fence_if_safe_early(); });
}

int fabric_step_fence() {
  return guarded([] { step().fence(); });
}

void fabric_step_refuse() {
  guarded([] { step().refuse(fabric_last_error()); });
}

int fabric_step_require_no_refusal() {
  return guarded([] { step().require_no_refusal(); });
}

int fabric_step_enter_task_view() {
  return guarded([] { step().enter_task_view(); });
}

int fabric_step_admit_task(bool show_warning) {
  return guarded([&] {
    step().admit_task();
    const std::string warning = step().take_warning();
    if (show_warning && !warning.empty()) {
      dprintf(STDERR_FILENO, "slurm-fabric: warning: %s\n", printable(warning).c_str());
    }
  });
}

int fabric_step_end() {
  return guarded([] { step().end(); });
}
