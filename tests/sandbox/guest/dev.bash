# mount_dev FOLDER: mounts a /dev there that has none of the host's hardware.
mount_dev() {
  local name major minor
  mount -t tmpfs -o mode=755,nosuid dev "$1"
  while read -r name major minor; do
    mknod -m 666 "$1/$name" c "$major" "$minor"
  done <<'END'
null 1 3
zero 1 5
full 1 7
random 1 8
urandom 1 9
tty 5 0
END
  mount --mkdir -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts "$1/pts"
  mount --mkdir -t tmpfs -o nosuid,nodev shm "$1/shm"
  ln -s pts/ptmx /proc/self/fd "$1/"
  ln -s fd/0 "$1/stdin"
  ln -s fd/1 "$1/stdout"
  ln -s fd/2 "$1/stderr"
}
