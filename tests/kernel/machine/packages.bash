# shellcheck disable=SC2034  # read by those who source this file

# One tree supplies QEMU and the kernel; the guest runs the tree of its own release.
MACHINE_RELEASE=24.11
MACHINE_PACKAGES=(qemu-system-x86 linux-image-amd64 linux-headers-amd64 busybox-static cpio kmod xz-utils)
GUEST_PACKAGES=(kmod util-linux-extra ibverbs-providers ibverbs-utils rdmacm-utils)
