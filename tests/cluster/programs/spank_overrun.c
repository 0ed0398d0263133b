// Writes past an allocation as it loads, for a sanitizer to report.
#include <slurm/spank.h>
#include <stdlib.h>

SPANK_PLUGIN(overrun, 1)

int slurm_spank_init(spank_t spank, int count, char** arguments) {
  (void)spank, (void)arguments;
  volatile char* bytes = malloc(1);
  bytes[count + 1] = 0;
  free((void*)bytes);
  return 0;
}
