format: 1
extends: infiniband
description: RDMA over Ethernet (RoCE v2)
rdma: true
env:
  NCCL_IB_GID_INDEX:
    value: 3
    reason: The RoCE v2 address in AMD's guide; if `show_gids` lists another, set it in the config file
