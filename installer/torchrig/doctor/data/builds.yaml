# What is known of published builds, for where their own files do not say.
format: 1
# By CUDA major version: the oldest driver that runs it.
minimum_driver:
  "11": {linux: 450.80.02, windows: "452.39"}
  "12": {linux: 525.60.13, windows: "528.33"}
  "13": {linux: "580", windows: "580"}
# The kernels in PyTorch's own wheels, by local label. torch's own answer counts for more, when it can be imported.
archs:
  cu117: sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86
  cu118: sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90
  cu121: sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90
  cu124: sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90
  cu126: sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90
  cu128: sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120
  cu129: sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120
  cu130: sm_75 sm_80 sm_86 sm_90 sm_100 sm_120
  cu132: sm_75 sm_80 sm_86 sm_90 sm_100 sm_120
  rocm6.2: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100
  rocm6.2.4: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
  rocm6.3: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
  rocm6.4: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
  rocm7.0: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
  rocm7.1: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201
  rocm7.2: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1150 gfx1151 gfx1200 gfx1201
# By torch's minor release. Later ones no longer pair one to one, and say what they need in their metadata.
companions:
  "2.0": {torchvision: "0.15", torchaudio: "2.0"}
  "2.1": {torchvision: "0.16", torchaudio: "2.1"}
  "2.2": {torchvision: "0.17", torchaudio: "2.2"}
  "2.3": {torchvision: "0.18", torchaudio: "2.3"}
  "2.4": {torchvision: "0.19", torchaudio: "2.4"}
  "2.5": {torchvision: "0.20", torchaudio: "2.5"}
  "2.6": {torchvision: "0.21", torchaudio: "2.6"}
  "2.7": {torchvision: "0.22", torchaudio: "2.7"}
  "2.8": {torchvision: "0.23", torchaudio: "2.8"}
  "2.9": {torchvision: "0.24", torchaudio: "2.9"}
  "2.10": {torchvision: "0.25", torchaudio: "2.10"}
  "2.11": {torchvision: "0.26", torchaudio: "2.11"}
  "2.12": {torchvision: "0.27", torchaudio: "2.11"}
  "2.13": {torchvision: "0.28", torchaudio: "2.11"}
# Pairs that install together and then fail at the first model import.
transformers_failures:
  - {transformers: "==5.10.1", torch: ">=2.5,<2.7", works: 5.18.0}
  - {transformers: ">=5.19", torch: "==2.5.*", works: 5.18.0}
# The first torch whose wheels work with NumPy 2.
numpy2_from: {linux: "2.3", macos: "2.3", windows: 2.4.1}
