format: 1
description: The block that circulates for MI300, unchanged
fixed: true
note: >-
  The classic profile fixes three GPU masks to 0,1,2,3, which overrides the GPUs that Slurm gave and hides the rest
  of a larger node. TORCH_CUDA_ARCH_LIST names an NVIDIA chip, and RCCL reads none of the five RCCL_* variables.
env:
  CUDA_VISIBLE_DEVICES:
    value: 0,1,2,3
    reason: "Harmful: overrides the GPUs that Slurm gave"
  HIP_VISIBLE_DEVICES:
    value: 0,1,2,3
    reason: "Harmful: filters a second time, after ROCR_VISIBLE_DEVICES"
  ROCR_VISIBLE_DEVICES:
    value: 0,1,2,3
    reason: "Harmful: a job that was given other GPUs takes these, which may be another job's"
  TORCH_CUDA_ARCH_LIST:
    value: "9.0"
    reason: "Does nothing on AMD: 9.0 is NVIDIA's Hopper, and ROCm builds read PYTORCH_ROCM_ARCH"
  RCCL_ENABLE_DIRECT:
    value: 1
    reason: "Does nothing: RCCL does not read it"
  RCCL_ENABLE_NUMA_BINDING:
    value: 1
    reason: "Does nothing: RCCL does not read it; Slurm binds CPUs with --cpu-bind"
  RCCL_ENABLE_SYNC_MEMOPS:
    value: 1
    reason: "Does nothing: RCCL does not read it"
  RCCL_TRANSPORT:
    value: SHM
    reason: "Does nothing: RCCL does not read it, and chooses its transports by itself"
  RCCL_DEBUG:
    value: INFO
    reason: "Does nothing: RCCL's logging is NCCL_DEBUG"
