// A controller runs for months, so whatever a job leaves behind in it adds up.
#include <malloc.h>

#include "support/fake_scheduler.h"
#include "support/test.h"

using namespace fabric;
using test::FakeScheduler;

// A sanitizer has an allocator of its own, which mallinfo2 does not see.
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();  // NOLINT

namespace {

size_t bytes_in_use() {
  if (__sanitizer_get_current_allocated_bytes != nullptr)
    return __sanitizer_get_current_allocated_bytes();
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();
#endif
  return heap.uordblks + heap.hblkhd;
}

uint32_t job_count() { return test::rounds(21'000); }

// Plain, refused and heterogeneous jobs, of which Slurm purges some without a word.
size_t growth_over_jobs(FakeScheduler& slurm, uint32_t first, bool purge = true) {
  const size_t before = bytes_in_use();
  for (uint32_t id = first; id < first + job_count(); ++id) {
    slurm.start(id, {"n[1-2]", id % 7 == 0 ? "imex-channels=x" : "", id % 3 == 0 ? id : 0});
    id % 2 == 0 ? slurm.end(id) : slurm.begin_to_end(id);
    slurm.jobs[id].completing = false;
    if (purge) slurm.jobs.erase(id);
    if (id % 100 != 0) continue;
    slurm.allocator->save();
    Snapshot published;
    slurm.allocator->take_events(published);
  }
  return std::max(bytes_in_use(), before) - before;
}

}  // namespace

TEST(jobs_that_have_ended_leave_no_memory_behind) {
  FakeScheduler slurm("ImexReuseDelay=0");
  growth_over_jobs(slurm, 1);
  EXPECT(growth_over_jobs(slurm, 1 + job_count()) < size_t{4} * job_count());
  // The measure can fail: it sees records that are kept.
  EXPECT(growth_over_jobs(slurm, 1 + 2 * job_count(), false) > size_t{64} * job_count());
}
