// The controller's side of channels: decides each job's Grant. Every call needs Slurm's job lock,
// for reading at least; several readers may call at once.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "channels/ledger.h"
#include "channels/request.h"

namespace fabric {

class Allocator {
 public:
  Allocator(Config config, const std::string& state_folder, const Scheduler& scheduler);

  // The controller has taken control, or is about to give it up.
  void restore(Time now, NodePlaces places = {});
  // A node has reported. The caller has the job lock for writing, and is in no walk over the jobs.
  void note_node(const std::string& node, const NodePlace& place, Time now);
  void save();

  // False if the job should wait for a channel. It takes nothing.
  bool can_start(const Job& job, Time now);
  // Always gives a Grant; it may be a refusal.
  GrantHandle start(const Job& job, Time now);
  // The job is ending. Its channels are released once it has left COMPLETING.
  void complete(GrantHandle handle, Time now);

  GrantHandle adopt(std::string_view encoded);
  // Empty once it is released. Slurm asks for each job's when it saves its state, so this is also
  // where an idle controller notices that a job has gone.
  std::string encoded(GrantHandle handle, Time now);

  // Whether the next snapshot needs the job lock for writing. This call needs no lock.
  bool is_behind();
  // False, with nothing done, if the controller does not have control or the lock does not suffice.
  // The visitor gets each job that holds a channel.
  bool take_snapshot(Time now, bool has_write_lock, Snapshot& snapshot,
                     const std::function<void(const JobEvent&)>& visit_holder);
  // Those since the last snapshot. This call needs no lock.
  void take_events(Snapshot& snapshot);

 private:
  struct Decision {
    Grant grant;
    std::vector<Ledger::Hold> holds;
    std::vector<Channel> taken;
    bool exhausted = false;
  };

  void bring_up_to_date(Time now);
  void warn_of_unknown_nodes() const;
  void log_conflicts();
  void follow_growth(GrantHandle handle, Time now);
  std::span<const DomainId> rivals_of(const Placement& placement, Time now);
  Decision decide(const Job& job, Time now);
  Decision try_to_decide(const Job& job, const ChannelRequest& request, Time now);
  Decision exhausted(const Job& job) const;
  JobEvent without_channel(JobEvent::Kind kind, const Job& job, const Grant& grant, Time now) const;
  void list_waiting_jobs(std::vector<JobEvent>& waiting);
  bool join_het_job(const Job& job, const Placement& placement, Decision& decision, Time now);
  Channel choose(const Job& job, const Placement& placement, const Decision& decision, Time now);

  const Config config_;
  DomainMap domains_;
  const Scheduler& scheduler_;
  Journal journal_;
  std::mutex mutex_;
  EventStream stream_;
  Ledger ledger_;
  bool has_control_ = false;
  std::map<uint32_t, JobEvent> waiting_;
  std::shared_ptr<const std::vector<DomainDescription>> described_;

  NodePlaces places_;
  bool places_changed_ = false;
  std::unordered_map<std::string, std::set<std::string>> domains_seen_by_cluster_;
  std::set<std::string> conflicts_logged_;
  std::set<Ledger::Clash> clashes_logged_;
  bool names_checked_ = false;
  std::vector<DomainId> rivals_;
};

}  // namespace fabric
