format: 1
description: NVIDIA Pascal (GTX 10, P40, P100), CUDA 12.1
backend: cuda
platforms: [linux-x86_64, windows-x86_64]
python: ">=3.10,<3.13"
hardware:
  archs: [sm_60, sm_61]
  priority: 80
vendor:
  index: https://download.pytorch.org/whl/cu121
  packages:
    torch: 2.5.1+cu121
    torchvision: 0.20.1+cu121
    torchaudio: 2.5.1+cu121
packages:
  transformers: 5.18.0
reasons:
  transformers: >-
    5.10.1 installs beside torch 2.5 and then fails at the first model import. 5.18.0 works, but on torch 2.5
    it refuses pickled weights and Trainer resume, so use safetensors or the cuda126 recipe
env:
  TORCHDYNAMO_DISABLE:
    value: "1"
    reason: torch.compile needs Triton, which needs sm_70
