#!/bin/bash
# Each plugin exports its interface and nothing else, and the core needs little beyond libc.
# Reads top_builddir, PLUGINS for those that are built, and SLURM_VERSION for their interfaces.
set -u
cd "${top_builddir:?}/.libs" || exit
count=0
checked=()

# check DESCRIPTION ACTUAL WANTED...: compares two sets of words.
check() {
  local difference
  if difference=$(diff <(xargs -rn1 <<<"$2" | sort) <(printf '%s\n' "${@:3}" | sort)); then
    echo "ok $((++count)) - $1"
  else
    echo "not ok $((++count)) - $1: $(grep '^[<>]' <<<"$difference" | xargs)"
  fi
}

exports() { "${NM:-nm}" --dynamic --defined-only "$1" | awk '{ print $3 }'; }
imports() { "${NM:-nm}" --dynamic --undefined-only "$1" | awk '{ print $2 }'; }

# The loader, libgcc_s, the parts of libc and a sanitizer's runtime come and go with the toolchain.
needs() {
  readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\.so.*/\1/p' |
    grep -Ev '^(ld-linux.*|libgcc_s|libm|libdl|libpthread|lib[a-z]*san)$'
}

# check_plugin FILE SYMBOL...
check_plugin() {
  local name=${1##*/}
  [[ $PLUGINS == *"${name%.so}.la"* ]] || return 0
  checked+=("${name%.so}.la")
  check "$1 exports its interface" "$(exports "$1")" plugin_{name,type,version} "${@:2}"
  check "$1 links only libc" "$(needs "$1" | grep -vx libc || echo none)" none
  check "the core has all that $1 calls in it" \
    "$(imports "$1" | grep ^fabric_ | grep -vxFf <(exports libslurm-fabric.so) || echo none)" none
}

switch_hooks=(save restore fs_init job_{start,complete,preinit,init,attach,postfini,step_complete})
before_25_11=({pack,unpack}_jobinfo {build,duplicate,free,pack,unpack,extern}_stepinfo extern_step_fini)
from_25_11=(jobinfo_{pack,unpack,free} stepinfo_{build,duplicate,free,pack,unpack} job_channel
  setup_special_steps)
case ${SLURM_VERSION-} in
  24.11.*) switch_hooks+=("${before_25_11[@]}") ;;
  25.05.*) switch_hooks+=("${before_25_11[@]}" free_jobinfo) ;;
  25.11.*) switch_hooks+=("${from_25_11[@]}" extern_step_fini) ;;
  *) switch_hooks+=("${from_25_11[@]}" stepmgr_{init,fini}) ;;
esac
check_plugin switch_fabric.so plugin_id init fini "${switch_hooks[@]/#/switch_p_}"

mapfile -t spank_version < <(exports spank_fabric.so 2>/dev/null | grep -x spank_plugin_version)
check_plugin spank_fabric.so "${spank_version[@]}" \
  slurm_spank_{init,init_post_opt,task_init_privileged,task_post_fork,task_init,exit}

for name in rdma dsa iaa render; do
  check_plugin "gres_$name.so" init fini gres_p_{node_config_load,{job,step,task}_set_env} \
    gres_p_{{send,recv}_stepd,get_devices,step_hardware_{init,fini},prep_{build,set}_env}
done

# Its hooks differ from release to release; Slurm itself refuses a plugin that lacks one.
features_plugin=../plugins/node_features/.libs/node_features_fabric.so
mapfile -t feature_hooks < <(exports $features_plugin 2>/dev/null | grep '^node_features_p_')
check_plugin $features_plugin init "${feature_hooks[@]}"
check 'every plugin that is built has been checked' "none $(xargs -rn1 basename <<<"$PLUGINS")" none "${checked[@]}"

check 'the core exports only C entry points' \
  "$(exports libslurm-fabric.so | sed 's/^fabric_[a-z_]*$/fabric_/' | sort -u)" fabric_
if [[ ${CXX_RUNTIME-} == -lstdc++ ]]; then
  check 'the core needs libc and libstdc++' "$(needs libslurm-fabric.so)" libc libstdc++
else
  check 'the core needs only libc' "$(needs libslurm-fabric.so)" libc
fi
echo "1..$count"
