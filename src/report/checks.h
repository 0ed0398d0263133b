// The parts of check_node. Each adds its findings.
#pragma once

#include <string>
#include <vector>

#include "os/mount_table.h"
#include "report/findings.h"

namespace fabric {

void check_expectations(const CheckedNode& node, Findings& findings);
void check_device_nodes(const CheckedNode& node, Findings& findings);
void check_rdma(const CheckedNode& node, Findings& findings);
void check_pairs(const CheckedNode& node, Findings& findings);
void check_imex(const CheckedNode& node, Findings& findings);
void check_isolation(const CheckedNode& node, Findings& findings);
void check_config(const CheckedNode& node, Findings& findings);
void check_gres_conf(const CheckedNode& node, Findings& findings);
// These need `node.slurm`.
void check_slurm_setup(const CheckedNode& node, Findings& findings);
void check_mounts(const CheckedNode& node, Findings& findings);
void check_accepted_settings(const CheckedNode& node, Findings& findings);

void check_mount_table(const std::vector<Mount>& mounts, Findings& findings);

// The features that fabric.conf expects of the node and that it lacks.
std::vector<std::string> missing_features(const CheckedNode& node);

// The driver's major, or the one that imex_dev_major puts in its place.
std::optional<uint32_t> channel_major(const CheckedNode& node);

// Whether GresTypes lists one of our names.
bool uses_fabric_gres(const SlurmSetup& slurm);

// "a, b, c, d and 12 more".
std::string list_some(const std::vector<std::string>& items, std::string_view separator = ", ");

}  // namespace fabric
