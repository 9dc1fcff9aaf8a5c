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
env:
  PYTORCH_ALLOC_CONF:
    _why: torch reads this name from 2.10. Windows builds warn about expandable_segments and ignore it
    value: garbage_collection_threshold:0.8
    reason: under a memory cap, cached blocks go back before the shared pool runs out
  TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL:
    value: "1"
    reason: without it, attention may drop to the slow math kernel on Radeon GPUs
  PYTORCH_TUNABLEOP_ENABLED:
    value: "0"
    reason: TunableOp stalls on each new matrix shape; set it to 1 for long runs with fixed shapes
  TORCHDYNAMO_DISABLE:
    value: "1"
    reason: torch.compile needs Triton, and AMD builds none for Windows
    os: windows
known_faults:
  conv:
    signature: (?i)miopen|hiprtc|type_traits
    still_works: matrix products, attention and transformers models, none of which use MIOpen
    workaround: set `torch.backends.cudnn.enabled = False` before running convolutions or BatchNorm, to bypass MIOpen
