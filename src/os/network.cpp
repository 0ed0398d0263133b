#include "os/network.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "os/at_exit.h"
#include "os/error.h"
#include "os/fd.h"
#include "os/text.h"

namespace fabric {
namespace {

bool is_useful(const sockaddr* address) {
  if (address == nullptr || address->sa_family != AF_INET6)
    return address != nullptr && address->sa_family == AF_INET;
  return !IN6_IS_ADDR_LINKLOCAL(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
}

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

AddressList look_up(const std::string& name) {
  const addrinfo hints = {.ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  const int result = getaddrinfo(name.c_str(), "9", &hints, &first);
  if (result != 0 && result != EAI_NONAME && result != EAI_NODATA)
    throw Error("cannot look up " + quote(name) + ": " + gai_strerror(result));
  return {result == 0 ? first : nullptr, freeaddrinfo};
}

std::string host_text(const sockaddr* address, socklen_t size, int flags) {
  char text[NI_MAXHOST];
  return getnameinfo(address, size, text, sizeof text, nullptr, 0, flags) == 0 ? text : "";
}

}  // namespace

std::vector<std::string> resolve_host(const std::string& name) {
  const AddressList list = look_up(name);
  std::vector<std::string> addresses;
  for (const addrinfo* entry = list.get(); entry != nullptr; entry = entry->ai_next) {
    addresses.push_back(host_text(entry->ai_addr, entry->ai_addrlen, NI_NUMERICHOST));
  }
  // The resolver's own order differs from host to host.
  std::ranges::sort(addresses, {}, [](const std::string& address) {
    return std::tuple(is_loopback(address), address.find(':') != address.npos, address);
  });
  return addresses;
}

std::string name_of_address(const std::string& address) {
  const AddressList list = look_up(address);
  return list ? host_text(list->ai_addr, list->ai_addrlen, NI_NAMEREQD) : "";
}

bool is_loopback(const std::string& address) {
  return address.starts_with("127.") || address == "::1";
}

std::string source_address_for(const std::string& address) {
  const AddressList list = look_up(address);
  if (!list) return "";
  const Fd probe(
      check_call(socket(list->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0), "make a socket"));
  sockaddr_storage own{};
  socklen_t size = sizeof own;
  auto* generic = reinterpret_cast<sockaddr*>(&own);
  if (connect(probe.get(), list->ai_addr, list->ai_addrlen) < 0 ||
      getsockname(probe.get(), generic, &size) < 0)
    return "";
  return host_text(generic, size, NI_NUMERICHOST);
}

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

std::string host_name() {
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return host;
}

}  // namespace fabric
