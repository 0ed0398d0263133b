// The parts of `sfabric verify` that need no job.
#include "machine.h"
#include "os/text.h"
#include "verify/blame.h"
#include "verify/message.h"
#include "verify/test_nodes.h"

using namespace fabric;
using namespace fabric::test;

namespace {

// Each node sends to the next two, and a transfer fails if it touches a bad node.
Strings culprits_in_ring(size_t count, const std::function<bool(size_t from, size_t to)>& fails) {
  std::vector<Transfer> transfers;
  for (size_t from = 0; from < count; ++from) {
    for (size_t step = 1; step < std::min<size_t>(count, 3); ++step) {
      const size_t to = (from + step) % count;
      transfers.push_back({std::to_string(from), std::to_string(to), fails(from, to) ? "x" : ""});
    }
  }
  Strings names;
  for (const auto& [node, example] : find_culprits(transfers)) names.push_back(node);
  return names;
}

std::string chosen_of(const Strings& sinfo_lines, const VerifyRequest& request = {}) {
  const TestNodes nodes = choose_test_nodes(each(sinfo_lines, parse_test_node), request);
  return nodes[0].partition + " " + to_host_list(names_of(nodes));
}

}  // namespace

TEST(the_one_bad_node_is_blamed_whether_it_cannot_send_or_receive_or_either) {
  for (size_t count = 3; count <= 18; ++count) {
    for (size_t bad = 0; bad < count; ++bad) {
      const Strings wanted = {std::to_string(bad)};
      EXPECT_EQ(culprits_in_ring(count, [&](size_t a, size_t b) { return a == bad || b == bad; }),
                wanted);
      EXPECT_EQ(culprits_in_ring(count, [&](size_t a, size_t) { return a == bad; }), wanted);
      EXPECT_EQ(culprits_in_ring(count, [&](size_t, size_t b) { return b == bad; }), wanted);
    }
  }
}

TEST(two_bad_nodes_are_both_blamed_and_so_are_two_that_nothing_tells_apart) {
  EXPECT_EQ(culprits_in_ring(18, [](size_t a, size_t b) { return a / 2 == 2 || b / 2 == 2; }),
            {"4", "5"});
  EXPECT_EQ(culprits_in_ring(2, [](size_t a, size_t) { return a == 0; }), {"0", "1"});
  EXPECT_EQ(culprits_in_ring(18, [](size_t, size_t) { return false; }), {});
}

TEST(the_status_is_ok_only_if_all_that_applies_has_passed) {
  Tally passed, absent;
  passed.pass("n1", "fine");
  passed.leave_out("n2", "no driver");
  absent.leave_out("n1", "no driver");
  EXPECT_EQ(overall_status({passed.result("a"), absent.result("b")}), "ok");
  EXPECT_EQ(overall_status({passed.result("a"), Tally().result("b")}), "incomplete");
  passed.skip("n3", "no library");
  EXPECT_EQ(overall_status({passed.result("a")}), "incomplete");
  passed.fail("n4", "bad");
  passed.fail("n5", "worse");
  EXPECT_EQ(overall_status({passed.result("a")}), "failed");
  EXPECT_EQ(passed.result("a").nodes + " " + passed.result("a").detail,
            "n[4-5] n4: bad; n5: worse");
}

TEST(long_replies_of_two_nodes_survive_being_mixed_line_by_line) {
  const Message reply = {{"text", std::string(3000, 'x') + "\n\""}};
  const std::string framed[] = {frame_reply("n1", reply), frame_reply("n2", reply)};
  ReplyReader reader;
  Strings whole;
  for (size_t at = 0; at < split(framed[0], "\n").size(); ++at) {
    for (const std::string& lines : framed) {
      EXPECT(split(lines, "\n")[at].size() < 1024);
      const auto taken = reader.take(split(lines, "\n")[at]);
      if (taken && taken->second == reply) whole.push_back(taken->first);
    }
  }
  EXPECT_EQ(whole, {"n1", "n2"});
}

TEST(the_idle_nodes_of_the_fullest_clique_are_tested_unless_others_are_named) {
  const Strings lines = {"c1|cpu*|idle|(null)|(null)|1000|NO",
                         "g1|gb|idle|imex_clique_a.1|gpu:gb200:4(S:0,1),rdma:4|9|NO",
                         "g2|gb|mixed|imex_clique_a.1|gpu:4|9|NO",
                         "g3|gb|idle|imex_clique_b.1|gpu:4|9|NO",
                         "g4|gb|idle|imex_clique_b.1|gpu:4|9|NO",
                         "g5|gb|idle~|imex_clique_b.1|gpu:4|9|NO"};
  EXPECT_EQ(chosen_of(lines), "gb g[3-4]");
  EXPECT_EQ(chosen_of(lines, {.nodes = HostList("g[2,5]")}), "gb g[2,5]");
  EXPECT_ERROR(chosen_of(lines, {.nodes = HostList("c1,g1")}), "no partition");
  EXPECT_ERROR(chosen_of({"n1|p|drained|(null)|(null)|1|NO"}), "no node is up");
  EXPECT(parse_test_node(lines[1]).gres ==
         (std::map<std::string, uint32_t>{{"gpu", 4}, {"rdma", 4}}));
}
