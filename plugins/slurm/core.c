#include "slurm/core.h"

#include <dlfcn.h>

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

int load_core(void) {
  if (dlopen(FABRIC_PKGLIBDIR "/libslurm-fabric.so", RTLD_LAZY | RTLD_GLOBAL) == NULL) {
    slurm_error("slurm-fabric: %s; install slurm-fabric again on this host", dlerror());
    return SLURM_ERROR;
  }
  fabric_set_log_sink(sink);
  return SLURM_SUCCESS;
}

int log_failure(int result) {
  if (result < 0) sink(FABRIC_LOG_ERROR, fabric_last_error());
  return result;
}
