// Writes status and history, on a thread that scheduling never waits for.
#pragma once

#include <memory>
#include <thread>

#include "channels/allocator.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

// Slurm's job lock, for writing if `exclusive`.
struct JobLock {
  void (*lock)(bool exclusive);
  void (*unlock)(bool exclusive);
};

class Publisher {
 public:
  Publisher(const Config& config, const SlurmSetup& slurm, Allocator& allocator, JobLock job_lock);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();

  // The controller has taken control.
  void begin();
  // It gives control up. This waits for the last write, but not for a folder that hangs.
  void end();

 private:
  struct Shared;
  static void run(Shared& shared);

  // The thread keeps this alive, since it may be stuck in a write when the plugin is unloaded.
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace fabric
