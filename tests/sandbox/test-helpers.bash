# What every bats file loads, in both tiers: the sandbox library, bats-assert,
# and the clean-up after a test.

bats_require_minimum_version 1.5.0
# bats_load_library would start a process for each of these files, in every test.
for library in /usr/lib/bats/bats-{support,assert}/src/*.bash; do
  # shellcheck source=/dev/null
  source "$library"
done
# shellcheck source=tests/sandbox/guest.bash
source "${BASH_SOURCE[0]%/*}/guest.bash"

# bats copies the call stack before every command, which costs more than most commands do. It needs
# that only for the lines of the test, in its copy NAME.src.
stack_keeper=$(declare -f bats_debug_trap) &&
  eval "${stack_keeper/\{/\{ [[ \$1 == *.src ]] || return 0;}"

# A file that defines its own teardown calls this from it.
after_test() {
  [[ -n ${BATS_TEST_COMPLETED-} ]] || show_logs
  ! a_controller_runs || cancel_all_jobs
}

teardown() {
  after_test
}
