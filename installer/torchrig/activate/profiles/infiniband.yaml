format: 1
extends: default
description: InfiniBand
rdma: true
env:
  NCCL_NET:
    value: IB
    reason: A node whose adapter is down fails at once, instead of slowing the job to TCP in silence
