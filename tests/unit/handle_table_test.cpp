#include "channels/handle_table.h"

#include <set>

#include "support/test.h"

using namespace fabric;

TEST(a_handle_finds_its_value_until_that_is_erased) {
  HandleTable<int> table;
  const GrantHandle first = table.insert(1);
  const GrantHandle second = table.insert(2);
  table.erase(first);
  table.erase(first);
  const GrantHandle third = table.insert(3);
  const GrantHandle fourth = table.insert(4);
  EXPECT(table.find(first) == nullptr);
  EXPECT(*table.find(second) == 2 && *table.find(third) == 3 && *table.find(fourth) == 4);
}

TEST(what_is_not_a_handle_finds_nothing) {
  HandleTable<int> table;
  const GrantHandle handle = table.insert(1);
  EXPECT(table.could_be_handle(handle) &&
         !table.could_be_handle(reinterpret_cast<uintptr_t>(&table)));
  EXPECT(table.find(handle + 1) == nullptr && table.find(handle << 16 >> 16) == nullptr);
  table.erase(handle);
  EXPECT(table.find(kNoGrant) == nullptr);
}

// A held job's record can keep an old handle for months.
TEST(no_handle_comes_again_when_a_slots_count_of_uses_runs_out) {
  HandleTable<int, 2> table;
  std::set<GrantHandle> seen;
  for (int turn = 0; turn < 20; ++turn) {
    const GrantHandle handle = table.insert(turn);
    EXPECT(seen.insert(handle).second && table.could_be_handle(handle));
    table.erase(handle);
  }
}
