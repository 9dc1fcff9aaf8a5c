format: 1
description: AMD Instinct MI100 to MI355, ROCm 7.2
backend: rocm
platforms: [linux-x86_64]
python: ">=3.10,<3.15"
hardware:
  archs: [gfx908, gfx90a, gfx942, gfx950]
  _drivers: AMD supports amdgpu modules within a year of the runtime; 6.12.12 came with ROCm 6.4
  known_good_driver: {linux: 6.12.12}
  priority: 70
vendor:
  index: https://download.pytorch.org/whl/rocm7.2
  packages:
    torch: 2.13.0+rocm7.2
    torchvision: 0.28.0+rocm7.2
    torchaudio: 2.11.0+rocm7.2
job_env:
  TORCH_NCCL_HIGH_PRIORITY:
    value: "1"
    reason: collectives get a high-priority stream, so that they overlap with compute
  GPU_MAX_HW_QUEUES:
    value: "2"
    reason: one hardware queue for compute and one for RCCL, as AMD advises for FSDP
