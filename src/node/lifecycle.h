// The order of one step's set-up. The plugins tell it facts and events, in an order that differs
// between kinds of step and releases of Slurm, and some of them twice.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "node/resource.h"
#include "os/shared.h"

namespace fabric {

enum class Plugin : uint8_t { switch_plugin, spank };

class Lifecycle {
 public:
  using Resources = std::vector<std::unique_ptr<Resource>>;
  using NodeReader = std::function<NodeState(const SlurmSetup&)>;

  // The resources are planned and applied in this order, and undone in reverse.
  Lifecycle(NodeReader read_node, Resources resources);

  const StepFacts& facts() const { return facts_; }
  StepFacts& add_facts();
  // These bear on no part of the step's plan, so a task need not make that again.
  void note_task(uint32_t local_rank, std::function<bool()> shares_a_container);

  // A hook that does the work cannot fail without draining the node, nor tell the user. So this
  // throws only where the caller must stop something: a task, the extern step, or a namespace in
  // which no later hook could mend the view. Other failures are kept for then.
  void handle(StepEvent event, Plugin sender);
  // The first reason stands. Tasks that are already forked see it too.
  void refuse(std::string_view reason);
  bool is_refused() const { return refusal_->text[0] != '\0'; }

  void export_variables(Environment& environment);
  // Empty after the first time.
  std::vector<std::string> take_warnings();

 private:
  struct Refusal {
    char text[1024];
  };

  StepPlan& plan();
  bool switch_prepares_step() const;
  bool switch_stands_in_for_spank() const;
  void prepare(bool mounts_are_settled);
  void enter_task();
  void apply(StepEvent event);
  void confirm(StepEvent event);
  void admit_task(StepEvent event);
  void require_no_refusal() const;

  NodeReader read_node_;
  Resources resources_;
  StepFacts facts_;

  std::optional<NodeState> node_;
  std::string node_failure_;
  std::optional<StepPlan> plan_;
  std::string plan_failure_;  // a later fact can clear it, as --imex-channel=none does

  bool has_spank_ = false;
  bool prepared_ = false;
  bool warned_ = false;
  Shared<Refusal> refusal_;
};

}  // namespace fabric
