# Made-up hardware for a node of the sandbox: sysfs entries and device nodes with no driver behind
# them. Each function takes the node's name first, and works at any time.

# put FOLDER NAME=VALUE...: writes sysfs attributes.
put() {
  local folder=$1 pair
  [[ -d $folder ]] || mkdir -p "$folder"
  for pair in "${@:2}"; do
    echo "${pair#*=}" >"$folder/${pair%%=*}"
  done
}

# put_device ROOT SYSFS_FOLDER NODE MAJOR MINOR [MODE]
put_device() {
  put "$1/$2" "dev=$4:$5"
  put "$1/${3%/*}"
  [[ -e $1/$3 ]] || mknod -m "${6:-666}" "$1/$3" c "$4" "$5"
}

# put_pci_function ROOT BUS VENDOR: prints the function's folder below ROOT.
put_pci_function() {
  local folder
  printf -v folder '/sys/bus/pci/devices/0000:%02x:00.0' "$2"
  put "$1$folder" "vendor=$3" numa_node=0
  echo "$folder"
}

# add_adapter NODE N ib|roce [GBPS]: mlx5_N with one active port, uverbsN, umadN and rdma_cm.
add_adapter() {
  local root adapter=mlx5_$2 layer=InfiniBand
  root=$(node_root "$1")
  local folder=$root/sys/class/infiniband/$adapter
  [[ $3 == ib ]] || layer=Ethernet
  put "$folder" 'node_type=1: CA'
  ln -s "$(put_pci_function "$root" $((16 + $2)) 0x15b3)" "$folder/device"
  put "$folder/ports/1" "link_layer=$layer" "rate=${4:-400} Gb/sec (4X NDR)"
  set_port "$1" "$adapter" up
  if [[ $3 == roce ]]; then
    put "$folder/ports/1/gids" 0=0000:0000:0000:0000:0000:ffff:c000:0201
    put "$folder/ports/1/gid_attrs/types" '0=RoCE v2'
  fi
  put "$root/sys/class/infiniband_verbs/uverbs$2" "ibdev=$adapter"
  put "$root/sys/class/infiniband_mad/umad$2" "ibdev=$adapter" port=1
  put_device "$root" "sys/class/infiniband_verbs/uverbs$2" "dev/infiniband/uverbs$2" 60 $((192 + $2))
  put_device "$root" "sys/class/infiniband_mad/umad$2" "dev/infiniband/umad$2" 60 "$2" 600
  put_device "$root" sys/class/misc/rdma_cm dev/infiniband/rdma_cm 60 255
}

# set_port NODE ADAPTER up|down
set_port() {
  local port
  port=$(node_root "$1")/sys/class/infiniband/$2/ports/1
  if [[ $3 == up ]]; then
    put "$port" 'state=4: ACTIVE' 'phys_state=5: LinkUp'
  else
    put "$port" 'state=1: DOWN' 'phys_state=2: Polling'
  fi
}

# add_work_queue NODE N shared|dedicated: wq0.N of dsa0, which only root can open.
add_work_queue() {
  local root queue=sys/bus/dsa/devices/dsa0/wq0.$2
  root=$(node_root "$1")
  put "$root/$queue" state=enabled type=user "mode=$3"
  put_device "$root" "$queue/dsa!wq0.$2" "dev/dsa/wq0.$2" 61 "$2" 600
}

# add_render_node NODE MINOR [VENDOR]: an Intel GPU, unless another PCI vendor is given.
add_render_node() {
  local root
  root=$(node_root "$1")
  put_device "$root" "sys/class/drm/renderD$2" "dev/dri/renderD$2" 62 "$2"
  ln -s "$(put_pci_function "$root" "$2" "${3:-0x8086}")" "$root/sys/class/drm/renderD$2/device"
}

# add_gpu NODE MINOR BUS [NUMA_NODE]: an NVIDIA GPU, /dev/nvidiaMINOR.
add_gpu() {
  local root folder
  root=$(node_root "$1")
  folder=$(put_pci_function "$root" "$3" 0x10de)
  put "$root$folder" class=0x030200 "numa_node=${4:-0}"
  put "$root/proc/driver/nvidia/gpus/${folder##*/}" $'information=Model: \t Made up\nDevice Minor: \t '"$2"
  mknod -m 666 "$root/dev/nvidia$2" c 195 "$2"
}

# node_features NODE AvailableFeatures|ActiveFeatures: in sorted order.
node_features() {
  sorted_list "$(scontrol show node "$1" | sed -n "s/^ *$2=//; T; s/(null)//; p")"
}

sorted_list() {
  tr , '\n' <<<"$1" | sort | paste -sd,
}

# has_features NODE AVAILABLE [ACTIVE]: in any order. Both lists are the same by default.
has_features() {
  local found wanted
  found="$(node_features "$1" AvailableFeatures) $(node_features "$1" ActiveFeatures)"
  wanted="$(sorted_list "$2") $(sorted_list "${3-$2}")"
  [[ $found == "$wanted" ]] || { echo "$1 has '$found', not '$wanted'" >&2 && return 1; }
}

# register_again NODE: has its slurmd repeat its registration, as it does now and then.
register_again() {
  scontrol update "NodeName=$1" State=DRAIN Reason=test
  scontrol update "NodeName=$1" State=RESUME
  wait_until prints idle node_state "$1"
}
