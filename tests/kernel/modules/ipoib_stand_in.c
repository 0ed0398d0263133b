// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stands in for an IP-over-InfiniBand interface: ib0 has that link type and a
 * 20-byte address. It takes any new address, and carries no traffic.
 */
#include <linux/if_arp.h>
#include <linux/if_infiniband.h>
#include <linux/module.h>
#include <linux/netdevice.h>

/* Flags and queue pair number, subnet prefix, port GUID. */
static const u8 first_address[INFINIBAND_ALEN] = {0x80, 0x00, 0x02, 0x08, 0xfe, 0x80, 0x00,
                                                  0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02,
                                                  0xc9, 0x03, 0x00, 0x00, 0x00, 0x01};

static struct net_device* interface;

static netdev_tx_t drop_packet(struct sk_buff* packet, struct net_device* device) {
  dev_kfree_skb(packet);
  return NETDEV_TX_OK;
}

static int set_address(struct net_device* device, void* address) {
  dev_addr_set(device, ((struct sockaddr*)address)->sa_data);
  return 0;
}

static const struct net_device_ops operations = {.ndo_start_xmit = drop_packet,
                                                 .ndo_set_mac_address = set_address};

static void set_up(struct net_device* device) {
  device->netdev_ops = &operations;
  device->type = ARPHRD_INFINIBAND;
  device->addr_len = INFINIBAND_ALEN;
  device->mtu = 2044;
  device->flags = IFF_NOARP;
}

static int __init load(void) {
  int result;
  interface = alloc_netdev(0, "ib%d", NET_NAME_ENUM, set_up);
  if (interface == NULL) return -ENOMEM;
  dev_addr_set(interface, first_address);
  result = register_netdev(interface);
  if (result != 0) free_netdev(interface);
  return result;
}

static void __exit unload(void) {
  unregister_netdev(interface);
  free_netdev(interface);
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Test stand-in for an IPoIB interface");
MODULE_LICENSE("GPL");
