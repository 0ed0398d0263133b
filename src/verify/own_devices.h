// What an agent finds in its own /dev, and what the kernel lets it reach elsewhere.
#pragma once

#include "verify/message.h"

namespace fabric {

// A list of {name, path, major, minor, denied}, with `channel` for a node of the IMEX driver. Null
// if the driver is not loaded.
Message list_channels();

// For each of gpu, rdma, dsa, iaa and render, a list of {path, major, minor, denied, failure}.
Message list_gres_files();

// Takes {major, minor} and perhaps the `path` of such a node. Gives "refused", "allowed", or why it
// cannot tell.
std::string try_to_reach(const Message& device);

// Compares the adapters in /dev with slurmd's pairs, for a step with one GPU or with all. Gives
// null where adapters do not follow GPUs, and else what is wrong, if anything.
Message compare_with_pairs(uint32_t gpus, bool has_all);

}  // namespace fabric
