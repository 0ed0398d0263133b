# Every cluster test starts with `load helpers`; tests/README.md lists what it gets.

# shellcheck source=tests/sandbox/test-helpers.bash
source "${BASH_SOURCE[0]%/*}/../sandbox/test-helpers.bash"
