format: 1
description: No GPU
tested: x86-64 Linux
backend: cpu
platforms: [linux-x86_64, linux-aarch64, windows-x86_64, macos-aarch64]
python: ">=3.10,<3.15"
vendor:
  index: https://download.pytorch.org/whl/cpu
  packages:
    torch: 2.13.0+cpu
  companions:
    torchvision: 0.28.0+cpu
    torchaudio: 2.11.0+cpu
  _why: macOS has no +cpu build, and some sites cannot reach this index
  pypi_fallback: true
