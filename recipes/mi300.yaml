format: 1
description: AMD Instinct MI300, ROCm 6.2, with the training stack
backend: rocm
platforms: [linux-x86_64]
python: 3.10.11
hardware:
  archs: [gfx942]
  priority: 80
vendor:
  index: https://download.pytorch.org/whl/rocm6.2
  packages:
    torch: 2.5.0+rocm6.2
    torchvision: 0.20.0+rocm6.2
    torchaudio: 2.5.0+rocm6.2
packages:
  transformers: 4.46.3
reasons:
  transformers: 5.10.1 fails at the first model import on torch 2.5, and axolotl 0.5.2 pins 4.46.3
