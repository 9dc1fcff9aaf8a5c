format: 1
extends: default
description: HPE Slingshot, with the site's libfabric plugin for RCCL or NCCL
rdma: true
env:
  NCCL_SOCKET_IFNAME:
    value: hsn0,hsn1,hsn2,hsn3
    reason: Start up over the high-speed interfaces, not the management network
  NCCL_NET_GDR_LEVEL:
    value: PHB
    reason: Lets an adapter read GPU memory directly within one NUMA node
  NCCL_CROSS_NIC:
    value: 1
    reason: Any adapter reaches any other here, so a ring may use different ones on different nodes
  FI_CXI_DEFAULT_CQ_SIZE:
    value: 131072
    reason: Large collectives overflow a small completion queue
  FI_CXI_DISABLE_HOST_REGISTER:
    value: 1
    reason: Registering host buffers with the GPU can deadlock beside a running collective
  FI_MR_CACHE_MONITOR:
    value: userfaultfd
    reason: libfabric's default memory monitor is blamed for hangs at start-up
