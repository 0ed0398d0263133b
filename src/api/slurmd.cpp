#include "api/slurmd.h"

#include <cstdlib>
#include <new>

#include "api/barrier.h"
#include "api/setup.h"
#include "slurmd/gres_setup.h"
#include "slurmd/setup.h"

using namespace fabric;

namespace {

bool spank_loaded = false;
bool initialized = false;

}  // namespace

void fabric_slurmd_note_spank() { spank_loaded = true; }

bool fabric_slurmd_is_initialized() { return initialized; }

int fabric_slurmd_init(const fabric_slurm_setup* setup) {
  return guarded([&] {
    set_up_slurmd(from_c(setup), spank_loaded);
    initialized = true;
  });
}

int fabric_slurmd_device_table(const fabric_slurm_setup* setup, const char* gres,
                               const dev_t* first_files, size_t unit_count, char** table,
                               size_t* table_size) {
  return guarded([&] {
    const std::string bytes =
        set_up_gres(gres, {first_files, first_files + unit_count}, from_c(setup)).encode();
    *table = static_cast<char*>(malloc(bytes.size()));
    if (*table == nullptr) throw std::bad_alloc();
    *table_size = bytes.copy(*table, bytes.size());
  });
}
