format: 1
extends: strix-halo
description: Ryzen AI Max (Strix Halo) on Linux, ROCm 10.0
platforms: [linux-x86_64]
hardware:
  known_good_kernel: 6.18.4
env:
  PYTORCH_ALLOC_CONF:
    value: expandable_segments:True
    reason: segments grow in place, which wastes less of the GPU's memory
  TORCHDYNAMO_DISABLE: null
known_faults:
  conv: null
