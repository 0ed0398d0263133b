// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stands in for the part of NVIDIA's driver that slurm-fabric can see: a major
 * whose first `count` minors open, and that count in /proc/driver/nvidia/params.
 */
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

static const char device_name[] = "nvidia-caps-imex-channels";

static unsigned int major;
module_param(major, uint, 0444);
static unsigned int count = 2048;
module_param(count, uint, 0444);

static const struct file_operations channel_operations = {.owner = THIS_MODULE};

static int show_parameters(struct seq_file* file, void* unused) {
  seq_printf(file, "ModifyDeviceFiles: 1\nImexChannelCount: %u\nCreateImexChannel0: 0\n", count);
  return 0;
}

static int __init load(void) {
  const int result = __register_chrdev(major, 0, count, device_name, &channel_operations);
  if (result < 0) return result;
  if (major == 0) major = result;
  proc_create_single("params", 0444, proc_mkdir("driver/nvidia", NULL), show_parameters);
  return 0;
}

static void __exit unload(void) {
  remove_proc_subtree("driver/nvidia", NULL);
  __unregister_chrdev(major, 0, count, device_name);
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Test stand-in for the IMEX channel major");
MODULE_LICENSE("GPL");
