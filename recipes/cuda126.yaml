format: 1
extends: cuda
description: NVIDIA Maxwell to Hopper, CUDA 12.6; the last torch for Maxwell, Pascal and Volta
hardware:
  priority: 70
vendor:
  index: https://download.pytorch.org/whl/cu126
  packages:
    torch: 2.14.1+cu126
    torchvision: 0.29.1+cu126
    torchaudio: 2.11.0+cu126
