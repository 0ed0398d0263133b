#include "slurm/log.h"

#include "api/fabric.h"
#include "slurm/prototypes.h"

static void sink(int level, const char* line) {
  switch (level) {
    case FABRIC_LOG_ERROR:
      slurm_error("slurm-fabric: %s", line);
      break;
    case FABRIC_LOG_WARNING:
      slurm_info("warning: slurm-fabric: %s", line);
      break;
    case FABRIC_LOG_INFO:
      slurm_info("slurm-fabric: %s", line);
      break;
    case FABRIC_LOG_TRACE:
      if (slurm_conf.debug_flags & DEBUG_FLAG_SWITCH) slurm_info("SWITCH: slurm-fabric: %s", line);
      break;
    default:
      slurm_debug("slurm-fabric: %s", line);
  }
}

void log_to_slurm(void) { fabric_set_log_sink(sink); }

int log_failure(int result) {
  if (result < 0) sink(FABRIC_LOG_ERROR, fabric_last_error());
  return result;
}
