// The parts of `sfabric verify` that run in its jobs.
#pragma once

#include <string>

namespace fabric {

// The batch script. It shows an agent of that name its channels, and ends when that agent does, so
// that no job outlives a `sfabric verify` that was killed.
void hold_job(const std::string& name);

// One task of the job's step. It answers requests until its standard input ends.
void serve_as_agent(const std::string& name);

}  // namespace fabric
