// Which GRES devices Slurm has given a step, from slurmstepd's private record of it.
#pragma once

#include <slurm/spank.h>
#include <stdint.h>

// How Slurm's private record of one device file begins, in each release that SLURM_IS_CHECKED.
struct gres_file {
  int unit;
  int allocated;
  uint32_t major;
  uint32_t minor;
};

// Lets the core ask, if it needs to know.
void note_step_record(void* step);
void note_step_record_of(spank_t spank);
