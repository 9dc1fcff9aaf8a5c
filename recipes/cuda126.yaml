format: 1
extends: cuda
description: NVIDIA Maxwell to Hopper, CUDA 12.6; the last torch for Maxwell, Pascal and Volta
hardware:
  archs: [sm_50, sm_60, sm_70, sm_75, sm_80, sm_86, sm_90]
  platform_archs:
    linux-aarch64: [sm_80, sm_90]
  min_driver: {linux: 525.60.13, windows: "528.33"}
  priority: 70
vendor:
  index: https://download.pytorch.org/whl/cu126
  packages:
    torch: 2.14.1+cu126
    torchvision: 0.29.1+cu126
    torchaudio: 2.11.0+cu126
