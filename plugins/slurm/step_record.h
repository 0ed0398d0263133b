// What slurmstepd's private record of a step has: its GRES devices and its variables.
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

// NULL if the record is not the one that this was built for.
char*** variables_of_step(spank_t spank);
