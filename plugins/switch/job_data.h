// A job's switch data. In slurmctld it is a handle into the core's ledger. Under stepmgr the job's
// record also passes through slurmd to a slurmstepd, and there it is a blob.
#pragma once

#include "switch/blob.h"

void job_data_pack(void* data, void* buffer);
int job_data_unpack(void** data, void* buffer);
void job_data_free(void* job_record);

// The data for one of the job's steps. The caller frees it.
struct blob* job_data_for_step(void* data);
