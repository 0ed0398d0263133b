# The Slurm releases that the tests run on, and what each can do. Tests ask for a capability, so a
# new release is one more entry here.
# shellcheck disable=SC2034  # the runners read these

ALL_RELEASES=(24.11 26.05 22.05)
declare -gA SUITE_OF=([22.05]=bookworm [24.11]=trixie [26.05]=forky)
NEWEST_RELEASE=26.05

# slurm_has CAPABILITY [RELEASE]
slurm_has() {
  local first release=${2:-$SLURM_RELEASE}
  case $1 in
    any) first=0 ;;
    optional_cgroups) first=23.02 ;;  # CgroupPlugin=disabled
    reconfigure_by_exec) first=23.11 ;;
    step_plugins) first=24.11 ;;      # switch/fabric and the GRES plugins are built
    sure_shutdown) first=25.05 ;;     # a daemon ends at SIGTERM even if a request arrives with it
    batch_grants) first=25.11 ;;      # the switch plugin reaches batch and interactive steps
    waiting_for_channels) first=25.11 ;;
    segments) first=25.11 ;;
    namespace_plugins) first=25.11 ;; # NamespaceType, and namespace/linux
    second_switch_interface) first=25.11 ;;
    safe_adoption) first=25.11 ;;     # an extern step survives the end of an adopted session
    node_parameters) first=26.05 ;;   # Parameters= on a NodeName line
    *)
      # Neither answer would be right, and callers ask in conditions.
      echo "tests/sandbox/releases.bash has no capability '$1'" >&2
      exit 2
      ;;
  esac
  ((${release/./} >= ${first/./}))
}

# releases_with CAPABILITY
releases_with() {
  local release
  for release in "${ALL_RELEASES[@]}"; do
    ! slurm_has "$1" "$release" || echo "$release"
  done
}
