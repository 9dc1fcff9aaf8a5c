format: 1
description: Ryzen AI Max (Strix Halo) on Windows, ROCm 10.0
backend: rocm
platforms: [windows-x86_64]
python: ">=3.10,<3.15"
hardware:
  archs: [gfx1151]
  known_good_driver: {windows: 32.0.31041.1004}
  priority: 90
vendor:
  index: https://stable.repo.amd.com/rocm/whl-next/
  nightly_index: https://nightly.repo.amd.com/rocm/whl-next/
  packages:
    torch: 2.13.0+rocm10.0.0
    torchvision: 0.28.0+rocm10.0.0
    torchaudio: 2.11.0.2+rocm10.0.0
  extras:
    torch: ["device-{arch}"]
    torchvision: ["device-{arch}"]
  build_env:
    _why: the source-only rocm package probes the GPU at build time unless it is told the target
    ROCM_SDK_TARGET_FAMILY: "{arch}"
