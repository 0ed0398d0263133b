#include "os/shared.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "support/test.h"

using namespace fabric;

TEST(a_child_changes_the_shared_values_that_it_inherits_and_no_later_one) {
  const Shared<int> changed;
  const Shared<std::array<char, 5000>> large;
  const Shared<char> untouched;
  const pid_t child = fork();
  if (child == 0) {
    const Shared<int> own;
    *changed = *own = 7;
    large->fill('x');
    _exit(0);
  }
  EXPECT_EQ(waitpid(child, nullptr, 0), child);
  const Shared<int> later;
  EXPECT_EQ(*changed, 7);
  EXPECT_EQ(large->back(), 'x');
  EXPECT(*untouched == 0 && *later == 0);
}
