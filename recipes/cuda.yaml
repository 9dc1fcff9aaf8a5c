format: 1
description: NVIDIA Turing to Blackwell, CUDA 13.0
tested: not these wheels; H100 and H200 with an adopted torch 2.11.0+cu130
backend: cuda
platforms: [linux-x86_64, linux-aarch64, windows-x86_64]
python: ">=3.10,<3.15"
hardware:
  priority: 90
vendor:
  index: https://download.pytorch.org/whl/cu130
  packages:
    torch: 2.13.0+cu130
    torchvision: 0.28.0+cu130
    torchaudio: 2.11.0+cu130
