// The checks of `sfabric verify`. Each adds to its tally what it finds in jobs that have looked.
#pragma once

#include <map>
#include <vector>

#include "verify/test_job.h"

namespace fabric {

// Of any job.
void verify_own_channel(Run& run, const TestJob& job);
void verify_own_devices(Run& run, const TestJob& job);
void verify_gpu_adapters(Run& run, const TestJob& job);

// Of the job that has the nodes to itself.
void verify_gpu_memory(Run& run, TestJob& job);
void verify_rdma(Run& run, TestJob& job);

// Of two jobs at once. There is no other where one node cannot hold two.
void verify_channels_differ(Run& run, const TestJob& job, const TestJob* other);
void verify_fence(Run& run, TestJob& job, const TestJob* other);
// `whole_nodes` has the views of the job that had every device.
void verify_confinement(Run& run, TestJob& job, const TestJob* other,
                        const MessageByNode& whole_nodes);
void verify_gpu_isolation(Run& run, TestJob& job, TestJob* other);

constexpr const char* kNoOtherJob = "two jobs cannot share this node; give it a second one";

// Whether the node's jobs are to have a channel. The others are left out of the tally.
bool takes_channels(const Run& run, const std::string& node, const Message& view, Tally& tally);

// The device, with the path by which an agent on the node reaches it through the other job.
Message through_other_job(Message device, const TestJob* other, const std::string& node);

}  // namespace fabric
