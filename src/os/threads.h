// Threads that are fit to run inside Slurm's daemons.
#pragma once

#include <cstddef>
#include <functional>
#include <thread>

namespace fabric {

// The thread takes no signals, which are for the daemon's own threads.
std::thread start_thread(std::function<void()> body);

// Calls `work` once with each index below `count`, on a few threads, and waits for all. If any
// call throws, one of the exceptions is thrown here.
void for_each_index_in_parallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace fabric
