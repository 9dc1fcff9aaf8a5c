format: 1
records:
- metric: matmul_bfloat16
  workload: 8192x8192x8192 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [805.6, 785.4, 799.5, 783.6, 797.1, 806.2, 794.8, 803.1, 785.2, 803.1, 806.4, 802.0, 782.7, 802.9, 803.7]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float16
  workload: 8192x8192x8192 float16
  unit: TFLOP/s
  better: higher
  samples: [771.8, 769.9, 768.6, 766.5, 768.3, 769.6, 760.2, 762.8, 754.2, 767.5, 771.2, 752.1, 766.9, 749.7, 764.3]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float32
  workload: 8192x8192x8192 float32
  unit: TFLOP/s
  better: higher
  samples: [51.53, 51.54, 51.55, 51.54, 51.57, 51.45, 51.47, 51.55, 51.56, 51.59, 51.48, 51.5, 51.48, 51.44, 51.5]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_mlp
  workload: 65536x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [656.0, 652.3, 647.8, 648.8, 650.0, 656.4, 655.7, 654.6, 654.7, 654.6, 655.0, 643.1, 656.0, 651.5, 644.7]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: bandwidth
  workload: copy of 2048 MiB, read plus written
  unit: GB/s
  better: higher
  samples: [2970.0, 2964.0, 2987.0, 2958.0, 2950.0, 3011.0, 2936.0, 2959.0, 3005.0, 2990.0, 3007.0, 2942.0, 2974.0, 2987.0,
    2956.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_flash
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [227.5, 221.1, 223.4, 223.4, 226.1, 222.5, 217.7, 223.6, 218.8, 219.9, 226.7, 225.1, 220.3, 225.6, 223.6]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_efficient
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [119.5, 118.3, 118.9, 117.6, 119.3, 119.2, 118.6, 117.7, 117.8, 117.9, 119.6, 118.0, 118.3, 118.8, 118.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_cudnn
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [416.3, 416.7, 396.9, 408.0, 403.8, 421.7, 399.2, 393.6, 394.6, 400.5, 405.9, 390.6, 397.9, 384.1, 384.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_math
  workload: 16x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [15.56, 15.48, 15.48, 15.63, 15.47, 15.53, 15.38, 15.44, 15.35, 15.56, 15.53, 15.65, 15.59, 15.6, 15.43]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: experts
  workload: 32x8192x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [673.6, 660.2, 673.7, 670.4, 669.7, 674.5, 654.2, 654.3, 671.1, 657.9, 674.6, 657.6, 656.2, 657.4, 668.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_device
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [1363.0, 1350.0, 1361.0, 1348.0, 1348.0, 1362.0, 1346.0, 1361.0, 1345.0, 1347.0, 1358.0, 1359.0, 1349.0, 1341.0,
    1346.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [6.795, 6.835, 6.699, 6.513, 6.981, 5.899, 5.682, 5.377, 5.671, 5.827, 6.175, 5.864, 6.085, 6.121, 6.288]
  margin: 0.6
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host_pinned
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [44.7, 44.57, 44.86, 43.64, 42.62, 40.77, 40.84, 42.58, 40.65, 41.53, 41.9, 41.09, 41.4, 41.01, 40.96]
  margin: 0.6
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_speed
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 compiled
  unit: tokens/s
  better: higher
  samples: [1600000.0, 1594000.0, 1507000.0, 1608000.0, 1590000.0, 1503000.0, 1600000.0, 1602000.0, 1491000.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_memory
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 compiled
  unit: GiB
  better: lower
  samples: [10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_speed
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 eager
  unit: tokens/s
  better: higher
  samples: [1175000.0, 1172000.0, 1165000.0, 1178000.0, 1177000.0, 1170000.0, 1175000.0, 1176000.0, 1166000.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_memory
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 eager
  unit: GiB
  better: lower
  samples: [14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
