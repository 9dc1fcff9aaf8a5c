format: 1
extends: default
description: Jobs that stay on one node
env:
  NCCL_IB_DISABLE:
    value: 1
    reason: One node needs no fabric, and an unconfigured adapter can stall the start
  NCCL_SOCKET_IFNAME:
    value: lo
    reason: Ranks on one node find each other over loopback
  GLOO_SOCKET_IFNAME:
    value: lo
    reason: The same for gloo, which carries CPU tensors
