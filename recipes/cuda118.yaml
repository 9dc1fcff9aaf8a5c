format: 1
extends: cuda
description: NVIDIA Maxwell to Hopper on a driver before 525, CUDA 11.8
platforms: [linux-x86_64, windows-x86_64]
python: ">=3.10,<3.14"
hardware:
  archs: [sm_50, sm_60, sm_70, sm_75, sm_80, sm_86, sm_90]
  priority: 50
vendor:
  _why: 2.7.1 is the last torch built for CUDA 11.8
  index: https://download.pytorch.org/whl/cu118
  packages:
    torch: 2.7.1+cu118
    torchvision: 0.22.1+cu118
    torchaudio: 2.7.1+cu118
