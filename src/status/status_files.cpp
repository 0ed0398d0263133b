#include "status/status_files.h"

#include "os/error.h"

namespace fabric {
namespace {

constexpr WireFormat kStatusFormat = {
    .tag = "SFST", .newest_version = 1, .description = kStatusFile};
constexpr WireFormat kJobsFormat = {.tag = "SFLJ", .newest_version = 1, .description = kJobsFile};
constexpr uint8_t kEndOfJobs = 0xff;

constexpr uint64_t Counters::*kCounters[] = {&Counters::grants, &Counters::refused_exhausted,
                                             &Counters::refused_request, &Counters::events_lost};

}  // namespace

std::string status_folder(const Config& config, const SlurmSetup& slurm) {
  return config.status_dir.empty() ? slurm.state_save_location : config.status_dir;
}

std::string ControllerStatus::encode() const {
  WireWriter out(kStatusFormat, 1);
  out.u64(written);
  out.text(host);
  out.u8(stopped ? 1 : 0);
  out.text(problem);
  for (const auto counter : kCounters) out.u64(counters.*counter);
  out.u32(waiting_jobs);
  out.u64(oldest_completing);
  out.u32(pools.size());
  for (const PoolStatus& pool : pools) {
    out.text(pool.name);
    out.text(pool.nodes);
    for (const uint32_t count : {pool.held, pool.resting, pool.free}) out.u32(count);
  }
  return std::move(out).finish();
}

ControllerStatus ControllerStatus::decode(std::string_view bytes) {
  WireReader in(kStatusFormat, bytes);
  ControllerStatus status = {.written = static_cast<Time>(in.u64()),
                             .host = std::string(in.text()),
                             .stopped = in.u8() != 0,
                             .problem = std::string(in.text())};
  for (const auto counter : kCounters) status.counters.*counter = in.u64();
  status.waiting_jobs = in.u32();
  status.oldest_completing = static_cast<Time>(in.u64());
  for (uint32_t left = in.count(); left > 0; --left) {
    status.pools.push_back({.name = std::string(in.text()),
                            .nodes = std::string(in.text()),
                            .held = in.u32(),
                            .resting = in.u32(),
                            .free = in.u32()});
  }
  in.finish();
  return status;
}

JobsEncoder::JobsEncoder() : out_(kJobsFormat, 1) {}

void JobsEncoder::add(const JobEvent& job) {
  out_.u8(static_cast<uint8_t>(job.kind));
  out_.u64(job.time);
  out_.u32(job.job.id);
  out_.u8(job.job.separator);
  if (job.job.separator != 0) {
    out_.u32(job.job.group);
    out_.u32(job.job.index);
  }
  out_.text(job.grant);
  out_.text(job.nodes);
  out_.numbers(job.domains);
}

std::string JobsEncoder::finish(const std::vector<DomainDescription>& domains) && {
  out_.u8(kEndOfJobs);
  out_.u32(domains.size());
  // A pool with no nodes only mirrors another.
  for (const DomainDescription& domain : domains)
    out_.text(domain.has_the_rest || !domain.nodes.empty() ? domain.name : "");
  return std::move(out_).finish();
}

std::vector<std::string> decode_jobs(std::string_view bytes,
                                     const std::function<void(const JobEvent&)>& visit) {
  WireReader in(kJobsFormat, bytes);
  JobEvent job;
  for (uint8_t kind = in.u8(); kind != kEndOfJobs; kind = in.u8()) {
    if (kind > static_cast<uint8_t>(JobEvent::Kind::completing)) in.reject();
    job.kind = static_cast<JobEvent::Kind>(kind);
    job.time = static_cast<Time>(in.u64());
    job.job = {.id = in.u32()};
    job.job.separator = static_cast<char>(in.u8());
    if (job.job.separator != 0) {
      job.job.group = in.u32();
      job.job.index = in.u32();
    }
    job.grant = in.text();
    job.nodes = in.text();
    in.numbers(job.domains);
    visit(job);
  }
  std::vector<std::string> names(in.count());
  for (std::string& name : names) name = in.text();
  in.finish();
  return names;
}

}  // namespace fabric
