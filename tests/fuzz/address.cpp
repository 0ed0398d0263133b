// The input is the new address that `sfabric address` is given.
#include <algorithm>

#include "address/hardware_address.h"
#include "fuzz.h"
#include "os/text.h"

namespace fabric::fuzz {

void address(std::string_view input) {
  constexpr HardwareAddress kCurrent = {0, 0, 1, 7, 0xfe, 0x80, 0, 0, 0, 0,
                                        0, 0, 1, 2, 3,    4,    5, 6, 7, 8};
  const HardwareAddress address = parse_new_address(input, kCurrent);
  require(std::equal(address.begin(), address.end() - Guid().size(), kCurrent.begin()),
          "only the GUID changes");
  require(guid_of(address) != Guid{}, "the GUID is not zero");
  const std::string given = to_lower(input);
  require(given == colon_hex(address) || given == colon_hex(guid_of(address)),
          "the address is the one that was given");
}

}  // namespace fabric::fuzz
