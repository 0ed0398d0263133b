// What NVIDIA's programs say of the IMEX daemon and the NVLink clique.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace fabric {

constexpr const char* kNoFabricReason = "the GPUs are in no NVLink fabric";

struct Clique {
  std::string id;      // "CLUSTER-UUID.CLIQUE"; a clique's number alone is not unique
  std::string reason;  // why there is none
  bool fault = false;  // whether that reason is one to look into
};

struct ImexStatus {
  Clique clique;
  std::optional<bool> ready;  // nothing if the daemon was not asked
  std::string unready_reason;
  bool daemon_hangs = false;
};

constexpr std::chrono::milliseconds kToolTimeout{5000};

// Runs nvidia-smi and nvidia-imex-ctl side by side.
ImexStatus ask_imex_tools(std::chrono::milliseconds timeout = kToolTimeout);

// From nvidia-smi's lines of "UUID, CLIQUE", one for each GPU.
Clique parse_clique(std::string_view output);

}  // namespace fabric
