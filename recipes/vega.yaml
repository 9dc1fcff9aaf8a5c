format: 1
description: AMD Instinct MI25 to MI60, Radeon Vega and VII, ROCm 6.3
backend: rocm
platforms: [linux-x86_64]
python: ">=3.10,<3.14"
hardware:
  archs: [gfx900, gfx906]
  priority: 70
vendor:
  _why: >-
    later builds still list these chips, but from ROCm 6.4 rocBLAS comes without their kernels, so the first matrix
    product aborts (pytorch/pytorch#179865)
  index: https://download.pytorch.org/whl/rocm6.3
  packages:
    torch: 2.7.1+rocm6.3
    torchvision: 0.22.1+rocm6.3
    torchaudio: 2.7.1+rocm6.3
