// Slurm's private records for what a node_features plugin adds to `scontrol show config`.
#pragma once

#define SHOWN_SECTION "slurm-fabric"

struct shown_section {
  char* name;
  void* settings;  // a list
};

struct shown_setting {
  char* key;
  char* value;
};
