#include "channels/grant.h"

#include "channels/domain_map.h"
#include "channels/request.h"
#include "os/wire.h"
#include "support/test.h"

using namespace fabric;

namespace {

Grant example() { return {7, 1000, 99, {{"n[1-2]", {1, 2}}, {"n3", {2047}}}, "cpu1", "no", "hm"}; }

}  // namespace

TEST(a_grant_survives_encoding) { EXPECT_EQ(Grant::decode(example().encode()), example()); }

TEST(every_cut_and_every_flipped_bit_is_noticed) {
  const std::string whole = example().encode();
  for (size_t at = 0; at < whole.size(); ++at) {
    EXPECT_ERROR(Grant::decode(whole.substr(0, at)), "Grant is damaged");
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ 1 << bit);
      EXPECT_ERROR(Grant::decode(flipped), "Grant is damaged");
    }
  }
}

TEST(a_grant_cannot_name_channel_0) {
  EXPECT_ERROR(Grant::decode(Grant{.parts = {{"n1", {0}}}}.encode()), "damaged");
}

TEST(a_later_format_asks_for_an_upgrade) {
  EXPECT_ERROR(Grant::decode(WireWriter({"SFGR", 3, ""}, 3).finish()),
               "has format 3 but this slurm-fabric reads only up to 2; upgrade");
}

TEST(network_options_are_matched_whole_within_a_list) {
  EXPECT_EQ(parse_network_options("a,imex-channels=3,b=2", 8).count, 3);
  EXPECT(parse_network_options("a, Unique-Channel-Per-Segment", 8).per_segment);
  const auto none =
      parse_network_options("ximex-channels=3,unique-channel-per-segmentx,segment", 8);
  EXPECT(none.count == 1 && !none.per_segment);
  for (const char* bad :
       {"imex-channels", "imex-channels=0", "imex-channels=9", "imex-channels=2x"}) {
    EXPECT_ERROR(parse_network_options(bad, 8), "N from 1 to 8");
  }
}

TEST(a_position_counts_from_1) {
  EXPECT_EQ(parse_channel_position("2"), 2);
  EXPECT_EQ(parse_channel_position("None"), 0);
  for (const char* bad : {"0", "-1", "", "1,2"})
    EXPECT_ERROR(parse_channel_position(bad), "from 1");
}

TEST(a_node_is_in_its_domain_however_the_lists_are_written) {
  const Config config = parse_config(
      "ImexDomain=a Nodes=gb0[08-11],r[1-2]n[1-2],login\nImexDomain=b "
      "Nodes=gb[012-099],gb[9-10]-ib",
      "fabric.conf", "");
  const DomainMap map(config);
  EXPECT_EQ(map.place("gb[008-011],r2n2,login").domains, {1});
  EXPECT_EQ(map.place("gb[011-012]").domains, {1, 2});
  EXPECT_EQ(map.place("gb10-ib,gb09[8-9]").domains, {2});
  EXPECT_EQ(map.place("gb[8-11],gb100,gb007").domains, {0});
  EXPECT_EQ(map.place("gb[007-100]").domains, {0, 1, 2});
}
