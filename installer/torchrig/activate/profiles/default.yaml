format: 1
description: RCCL or NCCL finds the fabric by itself
env:
  NCCL_DEBUG:
    value: WARN
    reason: RCCL and NCCL say why a collective failed; INFO also shows the network that they chose
