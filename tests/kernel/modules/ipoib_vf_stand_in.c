// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes the emulated Intel 82576 cards stand in for InfiniBand cards with SR-IOV. As on real ones,
 * the card holds each virtual function's GUIDs, and the function reads its own only when it binds.
 * A function whose port GUID is BAD_GUID fails to bind. Use one card at a time.
 */
#include <linux/if_arp.h>
#include <linux/if_infiniband.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/pci.h>

#define MOST_FUNCTIONS 7
#define BAD_GUID 0xbad

static unsigned long long node_guids[MOST_FUNCTIONS];
static unsigned long long port_guids[MOST_FUNCTIONS];
module_param_array(node_guids, ullong, NULL, 0444);
module_param_array(port_guids, ullong, NULL, 0444);

static int set_vf_guid(struct net_device* card, int function, u64 guid, int type) {
  if (function < 0 || function >= MOST_FUNCTIONS) return -EINVAL;
  (type == IFLA_VF_IB_NODE_GUID ? node_guids : port_guids)[function] = guid;
  return 0;
}

/* The interfaces are never brought up, and neither kind can set its own address. */
static const struct net_device_ops card_operations = {.ndo_set_vf_guid = set_vf_guid};
static const struct net_device_ops function_operations = {};

static void set_up(struct net_device* interface) {
  interface->type = ARPHRD_INFINIBAND;
  interface->addr_len = INFINIBAND_ALEN;
}

static int probe(struct pci_dev* pci, const struct pci_device_id* id) {
  const u64 guid = pci->is_virtfn ? port_guids[pci_iov_vf_id(pci)] : pci_dev_id(pci);
  const __be64 guid_bytes = cpu_to_be64(guid);
  u8 address[INFINIBAND_ALEN] = {0x80, 0x00, 0x02, 0x08, 0xfe, 0x80};
  struct net_device* interface;
  int result;

  if (guid == BAD_GUID) return -EIO;
  result = pcim_enable_device(pci);
  if (result != 0) return result;
  interface = alloc_netdev(0, pci->is_virtfn ? "vf%d" : "card%d", NET_NAME_ENUM, set_up);
  if (interface == NULL) return -ENOMEM;
  interface->netdev_ops = pci->is_virtfn ? &function_operations : &card_operations;
  memcpy(address + 12, &guid_bytes, sizeof guid_bytes);
  dev_addr_set(interface, address);
  SET_NETDEV_DEV(interface, &pci->dev);
  pci_set_drvdata(pci, interface);
  result = register_netdev(interface);
  if (result != 0) free_netdev(interface);
  return result;
}

static void remove(struct pci_dev* pci) {
  if (pci->is_physfn) pci_disable_sriov(pci);
  unregister_netdev(pci_get_drvdata(pci));
  free_netdev(pci_get_drvdata(pci));
}

static const struct pci_device_id ids[] = {
    {PCI_VDEVICE(INTEL, 0x10c9)}, {PCI_VDEVICE(INTEL, 0x10ca)}, {}};

static struct pci_driver stand_in = {.name = KBUILD_MODNAME,
                                     .id_table = ids,
                                     .probe = probe,
                                     .remove = remove,
                                     .sriov_configure = pci_sriov_configure_simple};

module_pci_driver(stand_in);
MODULE_DESCRIPTION("Test stand-in for an InfiniBand card with virtual functions");
MODULE_LICENSE("GPL");
