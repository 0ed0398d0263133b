// The Grants that exist and the channels that they hold: their life from a job's start until Slurm
// has seen it gone, across restarts. Not thread-safe.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "channels/activity.h"
#include "channels/handle_table.h"
#include "channels/job.h"
#include "channels/journal.h"
#include "channels/pool.h"

namespace fabric {

class Ledger {
 public:
  // How long the channels of a job that Slurm forgot in a crash stay held. Slurm kills such a job
  // when its nodes register again, which it asks for as it starts.
  static constexpr Time kForgottenJobGrace = 30 * kSecond;

  struct Hold {
    DomainId domain;
    Channel channel;
    bool operator==(const Hold&) const = default;
  };

  // What the running components of a heterogeneous job have in common.
  struct HetShare {
    std::vector<Channel> channels;
    std::vector<Hold> holds;
  };

  Ledger(const Config& config, const DomainMap& domains, const Scheduler& scheduler,
         Journal& journal, EventStream& stream);

  Pool& pool() { return pool_; }
  static bool could_be_handle(GrantHandle handle);

  // Takes in a Grant from Slurm's saved state. It holds nothing until the next rebuild.
  GrantHandle adopt(std::string_view encoded);
  // The controller has taken control. Slurm loads its jobs before or after this.
  void restore(Time now);
  bool needs_rebuild() const { return needs_rebuild_; }
  void rebuild(Time now);
  // The next rebuild moves each hold to the pools that its nodes then have.
  void note_domains_changed() { needs_rebuild_ = true; }

  GrantHandle add(const Job& job, const Grant& grant, std::vector<Hold> holds, Time now);
  std::optional<Job> running_job_of(GrantHandle handle);
  // The job has other nodes than its Grant was for, or this is the first look since a restart.
  bool has_other_nodes(const Job& job) const;
  // Gives the job's entry another Grant, which holds at least what the old one did.
  void replace(const Job& job, const Grant& grant, Time now);
  // Slurm has no hook for the end of COMPLETING, so jobs that are ending are watched.
  void watch(GrantHandle handle, Time now);
  void release(GrantHandle handle, Time now);
  void release_if_gone(GrantHandle handle, Time now);
  // Looks at the watched jobs: all of them if `urgent`, else the next few in turn.
  void release_gone_jobs(Time now, bool urgent);

  // Empty once it is released.
  std::string_view encoded(GrantHandle handle) const;
  HetShare share_of_het_job(uint32_t het_id) const;
  // The visitor gets each job that holds a channel. The times of those that run are 0.
  void for_each_holder(const std::function<void(const JobEvent&)>& visit);

  // Two live jobs with one number in one pool.
  struct Clash {
    uint32_t job;
    uint32_t other_job;
    Channel channel;
    auto operator<=>(const Clash&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  std::vector<Clash> find_clashes();

 private:
  struct Entry {
    std::string encoded;
    std::vector<Hold> holds;
    JobName job;
    uint32_t het_id = 0;
    size_t nodes_hash = 0;  // of the job's nodes, when the Grant last covered them
    Time ending_since = 0;  // or since a restart, whichever is later
    bool watched = false;
    bool forgotten = false;  // only the journal knows of its job
  };

  std::vector<Hold> holds_of(std::string_view encoded);
  void replay_releases(Time now);
  void reclaim(const Job& job, Entry& entry, Time now);
  void hold_for_forgotten_job(std::string_view encoded);
  void release_unclaimed(GrantHandle handle, Entry& entry, Time now);
  void move_holds(Entry& entry, std::vector<Hold> holds, Time now);
  void take_effect(GrantHandle handle, const Entry& entry);
  bool is_gone(GrantHandle handle, const Entry& entry, Time now) const;
  void trace(const Entry& entry, std::string_view verb) const;

  const Config& config_;
  const DomainMap& domains_;
  const Scheduler& scheduler_;
  Journal& journal_;
  EventStream& stream_;
  Pool pool_;

  HandleTable<Entry> entries_;
  std::unordered_multimap<uint32_t, GrantHandle> het_components_;
  std::deque<GrantHandle> watched_;

  bool needs_rebuild_ = true;
  Time restored_at_ = 0;
  EventList history_;
  // A rebuild reads every Grant into these, and so allocates little.
  Grant scratch_grant_;
  Placement scratch_placement_;
};

}  // namespace fabric
