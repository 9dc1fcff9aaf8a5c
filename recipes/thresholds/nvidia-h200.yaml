format: 1
records:
- metric: matmul_bfloat16
  workload: 8192x8192x8192 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [786.9, 779.9, 773.8, 791.0, 787.1, 787.0, 774.7, 783.8, 780.6, 773.2, 776.5, 774.4, 780.2, 783.7, 781.3]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float16
  workload: 8192x8192x8192 float16
  unit: TFLOP/s
  better: higher
  samples: [758.4, 749.9, 752.9, 757.3, 759.6, 745.7, 732.6, 741.8, 743.9, 753.9, 747.1, 743.4, 748.0, 747.7, 753.3]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float32
  workload: 8192x8192x8192 float32
  unit: TFLOP/s
  better: higher
  samples: [50.36, 50.73, 50.49, 50.43, 50.47, 50.93, 50.38, 50.44, 50.34, 50.09, 50.21, 50.39, 50.79, 50.39, 50.2]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_mlp
  workload: 65536x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [649.1, 651.4, 652.4, 651.2, 646.5, 639.4, 656.4, 653.9, 659.2, 658.2, 627.7, 630.2, 630.9, 642.9, 654.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: bandwidth
  workload: copy of 2048 MiB, read plus written
  unit: GB/s
  better: higher
  samples: [4160.0, 4155.0, 4139.0, 4209.0, 4184.0, 4198.0, 4171.0, 4225.0, 4242.0, 4156.0, 4068.0, 4123.0, 4163.0, 4068.0,
    4226.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_flash
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [230.3, 228.1, 229.1, 228.8, 227.9, 229.7, 229.9, 229.5, 229.5, 228.4, 215.5, 220.9, 224.3, 225.4, 221.5]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_efficient
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [119.2, 118.7, 119.3, 119.1, 118.8, 120.0, 119.6, 119.6, 119.7, 118.6, 118.2, 117.0, 117.6, 117.7, 116.9]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_cudnn
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [418.3, 392.8, 433.0, 414.1, 392.5, 414.1, 418.1, 419.6, 413.9, 421.7, 404.2, 390.5, 406.5, 385.9, 382.2]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_math
  workload: 16x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [16.84, 16.82, 16.54, 17.14, 16.75, 16.81, 16.76, 16.91, 16.87, 16.84, 15.98, 16.59, 16.37, 16.53, 16.2]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: experts
  workload: 32x8192x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [664.5, 664.0, 668.6, 664.3, 663.1, 660.7, 672.3, 674.1, 663.8, 671.5, 649.1, 644.6, 631.9, 643.0, 637.8]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_device
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [1882.0, 1899.0, 1881.0, 1893.0, 1883.0, 1900.0, 1883.0, 1891.0, 1894.0, 1887.0, 1820.0, 1793.0, 1792.0, 1824.0,
    1815.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [5.175, 4.655, 4.754, 4.942, 4.963, 4.946, 5.807, 4.744, 5.483, 5.734, 2.701, 3.92, 3.106, 2.551, 2.976]
  margin: 0.75
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host_pinned
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [46.54, 47.21, 46.68, 48.0, 46.84, 49.64, 48.61, 49.39, 48.18, 49.42, 39.45, 39.79, 39.86, 39.59, 40.46]
  margin: 0.6
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_speed
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 compiled
  unit: tokens/s
  better: higher
  samples: [1685000.0, 1650000.0, 1542000.0, 1681000.0, 1663000.0, 1544000.0, 1687000.0, 1664000.0, 1557000.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_memory
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 compiled
  unit: GiB
  better: lower
  samples: [10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84, 10.84]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_speed
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 eager
  unit: tokens/s
  better: higher
  samples: [1266000.0, 1266000.0, 1198000.0, 1272000.0, 1264000.0, 1190000.0, 1270000.0, 1270000.0, 1210000.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_memory
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 eager
  unit: GiB
  better: lower
  samples: [14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84, 14.84]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H200, processors: 132, memory_gb: 139.8}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
