// The only code that looks inside the controller's private job and step records.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "api/controller.h"

// NULL if the record is laid out as expected, else what differs. It reads only within the record.
const char* job_record_mismatch(void* record);
// The same, with the tests that only slurmctld can make.
const char* controller_record_mismatch(void* record, bool nodes_are_set);

// All but the nodes and the segments.
struct fabric_job read_job(void* record);
const char* job_nodes(void* record);
// The nodes that Slurm is considering for the job; NULL if there are none.
const char* job_chosen_nodes(void* record);
// Slurm's list of host lists, or NULL.
void* job_segments(void* record);

void** job_switch_slot(void* record);
void set_job_reason(void* record, uint32_t reason);
void* job_of_step(void* step_record);
