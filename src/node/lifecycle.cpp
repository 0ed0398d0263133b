#include "node/lifecycle.h"

#include <utility>

#include "os/error.h"
#include "os/privileges.h"

namespace fabric {

Lifecycle::Lifecycle(NodeReader read_node, Resources resources)
    : read_node_(std::move(read_node)), resources_(std::move(resources)) {}

StepFacts& Lifecycle::add_facts() {
  plan_.reset();
  return facts_;
}

void Lifecycle::note_task(uint32_t local_rank, std::function<bool()> shares_a_container) {
  facts_.local_rank = local_rank;
  facts_.tasks_share_a_container = std::move(shares_a_container);
}

StepPlan& Lifecycle::plan() {
  if (plan_) return *plan_;
  if (!node_) {
    try {
      node_ = read_node_(facts_.slurm);
    } catch (const std::exception& error) {
      node_.emplace();
      node_failure_ = error.what();
      refuse(node_failure_);
    }
  }
  StepPlan plan = {.node = *node_};
  plan_failure_.clear();
  for (const auto& resource : resources_) {
    try {
      resource->plan(facts_, plan);
    } catch (const std::exception& error) {
      if (plan_failure_.empty()) plan_failure_ = error.what();
    }
  }
  return plan_.emplace(std::move(plan));
}

// The rest are applied after a failure, since other plugins run a user's programs all the same.
void Lifecycle::apply(StepEvent event) {
  for (const auto& resource : resources_) {
    try {
      resource->apply(event, facts_, plan());
    } catch (const std::exception& error) {
      refuse(error.what());
    }
  }
}

void Lifecycle::confirm(StepEvent event) {
  const StepPlan& planned = plan();
  if (!node_failure_.empty()) throw Error(node_failure_);
  for (const auto& resource : resources_) resource->confirm(event, planned);
}

void Lifecycle::require_no_refusal() const {
  if (is_refused()) throw Error(refusal_->text);
}

void Lifecycle::admit_task(StepEvent event) {
  plan();
  if (!plan_failure_.empty()) throw Error(plan_failure_);
  require_no_refusal();
  confirm(event);
}

void Lifecycle::enter_task() {
  StepPlan& narrowed = plan();
  try {
    for (const auto& resource : resources_) resource->plan_task(facts_, narrowed);
  } catch (const std::exception& error) {
    refuse(error.what());
  }
  apply(StepEvent::task_enters);
}

void Lifecycle::prepare(bool mounts_are_settled) {
  facts_.mounts_are_settled = mounts_are_settled;
  prepared_ = true;
  apply(StepEvent::prepares);
}

bool Lifecycle::switch_prepares_step() const {
  return facts_.slurm.switch_selected() &&
         (facts_.kind == StepKind::srun || facts_.slurm.switch_reaches_batch_steps());
}

// The switch plugin reports every fork. Those that matter follow `prepares`, which a batch step
// lacks before 25.11; such a step is known by its credential, which has no Grant.
bool Lifecycle::switch_stands_in_for_spank() const {
  return !has_spank_ && (prepared_ || (facts_.grant.empty() && !switch_prepares_step()));
}

void Lifecycle::handle(StepEvent event, Plugin sender) {
  const bool from_spank = sender == Plugin::spank;
  has_spank_ = has_spank_ || from_spank;
  switch (event) {
    case StepEvent::begins:
      return apply(event);
    case StepEvent::job_namespace:
      apply(event);
      if (!plan().node.settings.spank_loaded) require_no_refusal();
      return;
    case StepEvent::prepares:
      return prepare(!from_spank || !switch_prepares_step());
    case StepEvent::confined: {
      if (!from_spank && !switch_stands_in_for_spank()) return;
      const RealUserScope root;
      if (!prepared_) prepare(true);
      apply(event);
      if (facts_.kind == StepKind::external) confirm(event);
      return;
    }
    case StepEvent::task_enters:
      if (from_spank) return enter_task();
      // Without SPANK, only srun's tasks have a later hook.
      if (switch_stands_in_for_spank() && facts_.kind != StepKind::srun) admit_task(event);
      return;
    case StepEvent::task_starts:
      return admit_task(event);
    case StepEvent::ends:
      for (auto last = resources_.rbegin(); last != resources_.rend(); ++last) (*last)->undo();
      return;
  }
}

void Lifecycle::refuse(std::string_view reason) {
  char* text = refusal_->text;
  if (text[0] == '\0') reason.copy(text, sizeof(Refusal::text) - 1);
}

void Lifecycle::export_variables(Environment& environment) {
  if (facts_.kind == StepKind::external) return;  // an ssh session inherits nothing from it
  for (const auto& resource : resources_) resource->set_variables(facts_, plan(), environment);
}

std::vector<std::string> Lifecycle::take_warnings() {
  return std::exchange(warned_, true) ? std::vector<std::string>() : plan().warnings;
}

}  // namespace fabric
