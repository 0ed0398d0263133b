#include "address/netlink.h"

#include <libmnl/libmnl.h>
#include <linux/if_link.h>
#include <linux/rtnetlink.h>

#include <memory>

#include "os/error.h"

namespace fabric {
namespace {

class LinkRequest {
 public:
  explicit LinkRequest(const std::string& interface) : message_(mnl_nlmsg_put_header(buffer_)) {
    message_->nlmsg_type = RTM_SETLINK;
    message_->nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
    message_->nlmsg_seq = 1;
    mnl_nlmsg_put_extra_header(message_, sizeof(ifinfomsg));
    put(IFLA_IFNAME, interface.c_str(), interface.size() + 1);
  }

  void put(uint16_t type, const void* data, size_t size) {
    if (!mnl_attr_put_check(message_, sizeof buffer_ / 2, type, size, data)) {
      throw SystemError("build a netlink request", EMSGSIZE);
    }
  }

  template <typename Body>
  void nest(uint16_t type, Body body) {
    nlattr* start = mnl_attr_nest_start(message_, type);
    body();
    mnl_attr_nest_end(message_, start);
  }

  void send(const std::string& action) {
    const std::unique_ptr<mnl_socket, int (*)(mnl_socket*)> socket(
        mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC), mnl_socket_close);
    check_call(socket ? mnl_socket_bind(socket.get(), 0, MNL_SOCKET_AUTOPID) : -1, action);
    check_call(mnl_socket_sendto(socket.get(), message_, message_->nlmsg_len), action);
    const ssize_t size =
        check_call(mnl_socket_recvfrom(socket.get(), buffer_, sizeof buffer_), action);
    check_call(mnl_cb_run(buffer_, size, 1, mnl_socket_get_portid(socket.get()), nullptr, nullptr),
               action);
  }

 private:
  alignas(nlmsghdr) char buffer_[8192] = {};
  nlmsghdr* message_;
};

}  // namespace

void set_link_address(const std::string& interface, std::span<const uint8_t> address) {
  LinkRequest request(interface);
  request.put(IFLA_ADDRESS, address.data(), address.size());
  request.send("set the address of " + interface);
}

void set_vf_guid(const std::string& card, uint32_t vf, GuidKind kind, uint64_t guid) {
  const bool node = kind == GuidKind::node;
  ifla_vf_guid value{};
  value.vf = vf;
  value.guid = guid;
  LinkRequest request(card);
  request.nest(IFLA_VFINFO_LIST, [&] {
    request.nest(IFLA_VF_INFO, [&] {
      request.put(node ? IFLA_VF_IB_NODE_GUID : IFLA_VF_IB_PORT_GUID, &value, sizeof value);
    });
  });
  const std::string which = node ? "node" : "port";
  request.send("set the " + which + " GUID of virtual function " + std::to_string(vf) + " of " +
               card);
}

}  // namespace fabric
