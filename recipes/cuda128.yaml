format: 1
extends: cuda
description: NVIDIA Turing to Blackwell on a driver before 580, CUDA 12.8
hardware:
  priority: 60
vendor:
  _why: 2.11 is the last torch built for CUDA 12.8
  index: https://download.pytorch.org/whl/cu128
  packages:
    torch: 2.11.0+cu128
    torchvision: 0.26.0+cu128
    torchaudio: 2.11.0+cu128
