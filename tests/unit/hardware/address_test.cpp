#include "address/address_change.h"
#include "machine.h"
#include "os/error.h"

using namespace fabric;
using namespace fabric::test;

namespace {

constexpr const char* kNewGuid = "00:11:22:33:44:55:66:ff";

std::string full(const std::string& guid) { return kIpoibPrefix + guid; }

// ib0 and ib1 are the ports of a card, and ib2 is a new virtual function on its second.
struct Card : Machine {
  Card() {
    add_adapter({.pci = "0000:03:00.0", .ports = 2});
    add_vf({"mlx5_1", "0000:03:00.1"}, "0000:03:00.0", 0);
    add_vf({"mlx5_2", "0000:03:00.2"}, "0000:03:00.0", 1);
    add_ipoib("0000:03:00.0", "ib0", "0", "00:02:c9:03:00:00:00:01");
    add_ipoib("0000:03:00.0", "ib1", "1", "00:02:c9:03:00:00:00:02");
    add_ipoib("0000:03:00.2", "ib2", "1", "00:00:00:00:00:00:00:00");
    add_netdev("", "eth0", {{"type", "1"}, {"address", "02:00:00:00:00:01"}});
  }

  void add_ipoib(const char* pci, const char* name, const char* index, const char* guid) const {
    add_netdev(pci, name, {{"type", "32"}, {"dev_port", index}, {"address", full(guid)}});
  }

  Outcome dry_run(const std::string& name, const std::string& address) const {
    return run({"address", "--dry-run", "--", name, address});
  }
};

// Runs the plan for ib2 with its steps logged in place of done.
std::string rehearse(size_t failing, Strings& log, const std::string& also_fails = "?") {
  const InfinibandInterface interface = read_infiniband_interface(Card().open(), "ib2");
  AddressChange change =
      plan_address_change(interface, parse_new_address(kNewGuid, interface.address));
  for (size_t at = 0; at < change.steps.size(); ++at) {
    change.steps[at].apply = [=] {
      if (at == failing) throw Error("it broke");
    };
    for (ChangeStep& step : change.undo.at(at)) {
      step.apply = [&, text = step.description] {
        if (text.starts_with(also_fails)) throw Error("so did this");
        log.push_back(text);
      };
    }
  }
  return error_of([&] { apply_address_change(change); });
}

}  // namespace

TEST(address_lists_infiniband_interfaces_only) {
  EXPECT_EQ(Card().run({"address"}).out,
            "INTERFACE  ADDRESS" + std::string(54, ' ') + "VF OF\n" + "ib0        " +
                full("00:02:c9:03:00:00:00:01") + "\n" + "ib1        " +
                full("00:02:c9:03:00:00:00:02") + "\n" + "ib2        " +
                full("00:00:00:00:00:00:00:00") + "  ib1\n");
}

TEST(eight_or_twenty_bytes_in_either_case_ask_for_the_same) {
  const Card card;
  for (const std::string& text : {std::string(kNewGuid), full("00:11:22:33:44:55:66:FF")}) {
    EXPECT_EQ(card.dry_run("ib0", text).out,
              "would set the address of ib0 to " + full(kNewGuid) + "\n");
  }
  EXPECT_EQ(card.dry_run("ib0", "00:02:C9:03:00:00:00:01").out, "ib0 has that address already\n");
}

TEST(bad_addresses_and_interfaces_are_refused_with_the_reason) {
  const Card card;
  const auto refusal = [&](const std::string& name, const std::string& address) {
    const Outcome outcome = card.dry_run(name, address);
    EXPECT(outcome.status == 1 && outcome.out.empty());
    return outcome.err;
  };
  for (const char* malformed :
       {"", "00-11-22-33-44-55-66-77", "0011:2233:4455:6677", "0:1:2:3:4:5:6:7",
        "00:11:22:33:44:55:66:7g", "00:11:22:33:44:55:66:77:", "+0:11:22:33:44:55:66:77",
        " 0:11:22:33:44:55:66:77"}) {
    EXPECT_CONTAINS(refusal("ib0", malformed), "two hexadecimal digits, with colons between them");
  }
  EXPECT_CONTAINS(refusal("ib0", "00:11:22:33:44:55"), "has 6 bytes; give all 20, or the 8");
  EXPECT_CONTAINS(refusal("ib0", full(kNewGuid) + ":00"), "has 21 bytes");
  EXPECT_CONTAINS(refusal("ib0", "00:00:00:00:00:00:00:00"), "must not be zero");
  EXPECT_CONTAINS(refusal("ib0", "a" + full(kNewGuid).substr(1)),
                  "the first 12 bytes cannot change");
  EXPECT_CONTAINS(refusal("eth0", kNewGuid), "eth0 is not an InfiniBand interface");
  EXPECT_CONTAINS(refusal("../net/ib0", kNewGuid), "there is no interface");
  EXPECT_CONTAINS(card.run({"address", "ib0", kNewGuid}).err, "needs --dry-run");
  card.remove("sys/bus/pci/devices/0000:03:00.0/net");
  EXPECT_CONTAINS(refusal("ib2", kNewGuid), "its card 0000:03:00.0 has no InfiniBand interface");
}

TEST(a_virtual_function_is_set_through_its_cards_port_and_rebound) {
  EXPECT_EQ(Card().dry_run("ib2", kNewGuid).out,
            "would set the node GUID of virtual function 1 of ib1 to 00:11:22:33:44:55:66:ff\n"
            "would set the port GUID of virtual function 1 of ib1 to 00:11:22:33:44:55:66:ff\n"
            "would unbind 0000:03:00.2 from mlx5_core\n"
            "would bind 0000:03:00.2 to mlx5_core\n"
            "would wait for the new interface of 0000:03:00.2\n");
}

TEST(a_failure_at_any_step_takes_back_those_before_it) {
  const std::string node =
      "set the node GUID of virtual function 1 of ib1 to 00:02:c9:03:00:f9:bf:a0";
  const std::string port =
      "set the port GUID of virtual function 1 of ib1 to 00:00:00:00:00:00:00:00";
  const std::string bind = "bind 0000:03:00.2 to mlx5_core";
  const std::vector<Strings> wanted{{},
                                    {node},
                                    {node, port},
                                    {node, port, bind},
                                    {node, port, "unbind 0000:03:00.2 from mlx5_core", bind}};
  for (size_t failing = 0; failing < wanted.size(); ++failing) {
    Strings log;
    EXPECT_EQ(rehearse(failing, log), failing == 0 ? "it broke; nothing was changed"
                                                   : "it broke; the old state is restored");
    EXPECT_EQ(log, wanted[failing]);
  }

  Strings log;
  EXPECT_CONTAINS(rehearse(3, log, "set the node"), "it remains to " + node + " (so did this)");
  EXPECT_EQ(log, {port, bind});
}
