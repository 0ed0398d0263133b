#include "os/network.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include "os/at_exit.h"
#include "os/error.h"

namespace fabric {
namespace {

bool is_useful(const sockaddr* address) {
  if (address == nullptr || address->sa_family != AF_INET6)
    return address != nullptr && address->sa_family == AF_INET;
  return !IN6_IS_ADDR_LINKLOCAL(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
}

}  // namespace

std::set<std::string> interfaces_with_addresses() {
  ifaddrs* first = nullptr;
  check_call(getifaddrs(&first), "list the network interfaces");
  const AtExit free([&] { freeifaddrs(first); });
  std::set<std::string> names;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const std::string label = entry->ifa_name;  // "eth0:1" for a further address
    if ((entry->ifa_flags & IFF_RUNNING) != 0 && is_useful(entry->ifa_addr))
      names.insert(label.substr(0, label.find(':')));
  }
  return names;
}

}  // namespace fabric
