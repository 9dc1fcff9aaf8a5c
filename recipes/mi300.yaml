format: 1
description: AMD Instinct MI300, ROCm 6.2, with the training stack
backend: rocm
platforms: [linux-x86_64]
python: 3.10.11
hardware:
  archs: [gfx942]
  _drivers: ROCm 6.2 is supported on the amdgpu modules of ROCm 6.0 (6.3.6) to 6.4 (6.12)
  known_good_driver: {linux: 6.3.6}
  newest_driver: {linux: "6.12"}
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
components: [deepspeed, bitsandbytes, flash-attention, axolotl]
env:
  PYTORCH_ROCM_ARCH:
    value: gfx942
    reason: extensions are compiled for the MI300, also on a login node that has none
job_env:
  _allocator: no expandable_segments here, since ROCm 6.2 does not support it
  TORCH_NCCL_HIGH_PRIORITY:
    value: "1"
    reason: collectives get a high-priority stream, so that they overlap with compute
  GPU_MAX_HW_QUEUES:
    value: "2"
    reason: one hardware queue for compute and one for RCCL, as AMD advises for FSDP
  HSA_NO_SCRATCH_RECLAIM:
    value: "1"
    reason: RCCL needs it on gfx942 before ROCm 6.4; it costs some GPU memory
  RCCL_MSCCL_ENABLE:
    value: "0"
    reason: MSCCL is on by default in ROCm 6.2 and has corrupted data
