#include "inventory/values.h"

#include "machine.h"

using namespace fabric;
using namespace fabric::test;

TEST(rates_read_in_every_form_that_kernels_write) {
  EXPECT_EQ(parse_rate_mbps("400 Gb/sec (4X NDR)"), 400000);
  EXPECT_EQ(parse_rate_mbps("2.5 Gb/sec (1X SDR)"), 2500);
  EXPECT_EQ(parse_rate_mbps("10 Gb/sec (4X)"), 10000);
  EXPECT_EQ(parse_rate_mbps("100 GB/sec (4X EDR)"), 100000);
  for (const char* bad :
       {"", "rate", "400", "0 Gb/sec", "-1 Gb/sec", "2. Gb/sec", "5000000 Gb/sec"}) {
    EXPECT(!parse_rate_mbps(bad));
  }
  EXPECT_EQ(describe_rate(2500) + ", " + describe_rate(56000), "2.5 Gb/s, 56 Gb/s");
}

TEST(numbers_are_whole_or_unknown) {
  EXPECT_EQ(parse_number("0x15b3"), 0x15b3);
  EXPECT_EQ(parse_enumerated("5: ACTIVE_DEFER"), 5);
  EXPECT_EQ(parse_numbered_name("umad12", "umad"), 12);
  EXPECT(parse_device_number("231:192") == DeviceNumber({231, 192}));
  EXPECT(!parse_number("-1") && !parse_number("4294967296") && !parse_number("dev_id"));
  EXPECT(!parse_enumerated("<unknown>") && !parse_numbered_name("abi_version", "umad"));
  EXPECT(!parse_device_number("231") && !parse_device_number("1:2:3"));
}

TEST(gids_are_classified) {
  const Gid ipv4 = parse_gid(kIpv4Gid).value();
  EXPECT(ipv4.ipv4() && !ipv4.link_local() && !ipv4.unused());
  EXPECT_EQ(to_ip_address(ipv4), "10.0.0.1");
  EXPECT_EQ(to_ip_address(parse_gid(kLinkLocalGid).value()), "fe80::2:c903:f9:bfa1");
  EXPECT(parse_gid("fe80:0000:0000:0000:0000:0000:0000:0000")->unused());
  EXPECT(parse_gid("0000:0000:0000:0000:0000:0000:0000:0000")->unused());
  EXPECT(!parse_gid("fe80::1") && !parse_gid("fe80-0000:0000:0000:0002:c903:00f9:bfa1"));
}

TEST(cpu_lists_are_bounded) {
  EXPECT_EQ(parse_cpu_list("0-2,8"), std::vector<uint32_t>{0, 1, 2, 8});
  EXPECT(!parse_cpu_list("3-1") && !parse_cpu_list("0-4294967295") && !parse_cpu_list("0-9,0-9"));
}

TEST(pci_addresses_are_recognised) {
  EXPECT(is_pci_address("0000:1a:00.0") && is_pci_address("10000:01:1f.7"));
  EXPECT(!is_pci_address("pci0000:00") && !is_pci_address("0000:1a:00.8") && !is_pci_address(""));
}
