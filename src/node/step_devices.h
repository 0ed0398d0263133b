// The GRES devices of one step.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "os/sys_dir.h"
#include "view/device_table.h"
#include "view/environment.h"

namespace fabric {

class StepDevices {
 public:
  // A family gets a view once it has both a table and an allocation, which may be empty.
  void add_table(DeviceTable table);
  void allocate(std::string_view gres, std::vector<uint32_t> units);

  // Throws, with its name, if one of the devices has vanished.
  void require_present(const SysDir& root) const;
  void add_to(Plan& plan) const;
  void export_to(Environment& environment, std::string_view gres) const;

 private:
  struct Family {
    DeviceTable table;
    std::vector<uint32_t> units;
    bool allocated = false;
  };

  std::vector<Family> families_;
};

}  // namespace fabric
