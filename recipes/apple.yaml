format: 1
description: Apple silicon, Metal (MPS)
backend: mps
platforms: [macos-aarch64]
python: ">=3.10,<3.15"
hardware:
  archs: [apple]
  priority: 90
vendor:
  _why: the macOS wheels lie in the cpu index, have no local version, and include MPS
  index: https://download.pytorch.org/whl/cpu
  packages:
    torch: 2.13.0
    torchvision: 0.28.0
    torchaudio: 2.11.0
