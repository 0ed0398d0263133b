#include "made_up_cluster.h"

#include <err.h>

#include <algorithm>
#include <utility>

#include "api/controller_state.h"
#include "os/file.h"
#include "os/wire.h"

namespace {

constexpr uint32_t kNodesInDomain = 18;
constexpr fabric::WireFormat kSavedJobs = {"JOBS", 1, "the saved jobs"};

MadeUpCluster* current = nullptr;

void must(int result) {
  if (result < 0) errx(1, "%s", fabric_last_error());
}

std::string five_digits(uint32_t number) { return std::to_string(100'000 + number).substr(1); }

std::string node_range(uint32_t first, uint32_t last) {
  return "gb[" + five_digits(first) + "-" + five_digits(last) + "]";
}

void keep_bytes(const char* bytes, size_t size, void* text) {
  static_cast<std::string*>(text)->assign(bytes, size);
}

// A refusal would look fast.
void require_channel(const fabric_job& job, const std::string& grant) {
  if (fabric_grant_channel(grant.data(), grant.size(), "") == 0) {
    errx(1, "job %u has no channel", job.id);
  }
}

}  // namespace

MadeUpCluster::MadeUpCluster(std::string folder, uint32_t nodes)
    : folder_(std::move(folder)),
      live_jobs_(std::min(10 * nodes, 100'000U)),
      all_nodes_(node_range(1, nodes)),
      jobs_(live_jobs_ + 1) {
  fabric::RememberedNodes reports;
  for (uint32_t node = 0; node < nodes; ++node) {
    node_names_.push_back("gb" + five_digits(node + 1));
    const std::string cluster =
        five_digits(node / kNodesInDomain) + "aaa-11aa-4bbb-9ccc-0123456789ab";
    reports[node_names_.back()] = {.features = "imex,imex_clique_" + cluster + ".1",
                                   .cluster = cluster};
  }
  const fabric::Fd state = fabric::open_folder(folder_);
  fabric::replace_file_at(state, "fabric.conf", "ImexAutoDomains=yes\n", 0644);
  fabric::replace_file_at(state, fabric::kNodeMemoryFile, fabric::encode_nodes(reports), 0644);
  fabric::controller_state().memory = std::make_unique<fabric::NodeMemory>(folder_);
  current = this;
}

void MadeUpCluster::start_controller() {
  const fabric_slurm_setup setup = {.size = sizeof setup,
                                    .release = 2411,
                                    .conf_dir = folder_.c_str(),
                                    .switch_type = "switch/fabric",
                                    .node_features_plugins = "node_features/fabric",
                                    .state_save_location = folder_.c_str()};
  const fabric_scheduler scheduler = {
      .find_job = [](uint32_t id,
                     fabric_job* job) { return (*job = current->slot_of(id)).id == id; },
      .for_each_job =
          [](fabric_job_visitor visit, void* context) {
            for (const fabric_job& job : current->jobs_) visit(&job, context);
          },
      .has_node = [](const char*) { return true; },
      .tracing = [] { return false; },
      .lock_jobs = [](bool) { current->job_lock_.lock(); },
      .unlock_jobs = [](bool) { current->job_lock_.unlock(); }};
  must(fabric_controller_init(&setup, &scheduler));
}

// Neighbouring jobs are in different domains, so that the processor's cache does not flatter.
const char* MadeUpCluster::node_of(uint32_t id) const {
  return node_names_[uint64_t{id} * 7919 % node_names_.size()].c_str();
}

fabric_job& MadeUpCluster::add(uint32_t id, const char* nodes) {
  return slot_of(id) = {.id = id, .user_id = 1000, .running = true, .nodes = nodes};
}

fabric_job& MadeUpCluster::start(uint32_t id, const char* nodes) {
  fabric_job& job = add(id, nodes);
  must(fabric_controller_start(&job, &job.grant));
  return job;
}

void MadeUpCluster::complete(fabric_job& job) {
  job.running = false;
  job.completing = true;
  must(fabric_controller_complete(job.grant));
}

void MadeUpCluster::fill() {
  const std::lock_guard lock(job_lock_);
  must(fabric_controller_restore());
  for (uint32_t id = 1; id <= live_jobs_; ++id) start(id, node_of(id));
  last_id_ = live_jobs_;
  for (uint32_t id = 1; id <= live_jobs_ / 100; ++id) complete(slot_of(id));
}

void MadeUpCluster::replace_a_job() {
  const std::lock_guard lock(job_lock_);
  const uint32_t oldest = ++last_id_ - live_jobs_;
  slot_of(oldest) = {};
  complete(slot_of(oldest + live_jobs_ / 100));
  start(last_id_, node_of(last_id_));
}

void MadeUpCluster::run_job_on_all_nodes() {
  const std::lock_guard lock(job_lock_);
  fabric_job& job = start(last_id_ + 1, all_nodes_.c_str());
  std::string bytes;
  must(fabric_controller_encode(job.grant, keep_bytes, &bytes));
  require_channel(job, bytes);
  complete(job);
  // The core releases a Grant that it is asked for once its job has gone.
  must(fabric_controller_encode(std::exchange(job, {}).grant, keep_bytes, &bytes));
  if (!bytes.empty()) errx(1, "the job on all nodes was not released");
}

void MadeUpCluster::save_state() {
  fabric::WireWriter out(kSavedJobs, 1);
  std::string bytes;
  for (uint32_t id = last_id_ - live_jobs_ + 1; id <= last_id_; ++id) {
    must(fabric_controller_encode(slot_of(id).grant, keep_bytes, &bytes));
    require_channel(slot_of(id), bytes);
    out.text(bytes);
  }
  fabric::replace_file_at(fabric::open_folder(folder_), "jobs", std::move(out).finish(), 0644);
  must(fabric_controller_save());
}

void MadeUpCluster::load_state() {
  const std::string bytes = fabric::read_file(folder_ + "/jobs", SIZE_MAX).value_or("");
  fabric::WireReader in(kSavedJobs, bytes);
  while (last_id_ < live_jobs_) {
    ++last_id_;
    fabric_job& job = add(last_id_, node_of(last_id_));
    job.completing = last_id_ <= live_jobs_ / 100;
    job.running = !job.completing;
    saved_grants_.emplace_back(in.text());
  }
}

void MadeUpCluster::recover() {
  const std::lock_guard lock(job_lock_);
  must(fabric_controller_restore());
  for (uint32_t id = 1; id <= live_jobs_; ++id) {
    const std::string& bytes = saved_grants_[id - 1];
    must(fabric_controller_adopt(bytes.data(), bytes.size(), &slot_of(id).grant));
  }
  const fabric_job next = {.id = last_id_ + 1, .nodes = node_of(0)};
  bool can_start = false;
  must(fabric_controller_can_start(&next, &can_start));
  if (!can_start) errx(1, "no channel is free after the rebuild");
}
