format: 1
records:
- metric: matmul_bfloat16
  workload: 8192x8192x8192 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [788.7, 788.2, 786.7, 780.9, 786.2, 787.1, 783.1, 764.6, 701.6, 701.1, 789.3, 788.5, 742.5, 729.8, 729.5]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float16
  workload: 8192x8192x8192 float16
  unit: TFLOP/s
  better: higher
  samples: [758.8, 758.2, 753.6, 704.3, 670.1, 756.7, 738.5, 723.5, 671.2, 657.6, 754.6, 751.9, 720.0, 677.5, 658.9]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_float32
  workload: 8192x8192x8192 float32
  unit: TFLOP/s
  better: higher
  samples: [51.17, 51.18, 51.54, 51.53, 51.52, 50.95, 50.77, 51.07, 51.13, 51.15, 51.52, 51.58, 51.54, 51.51, 51.54]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: matmul_mlp
  workload: 65536x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [645.6, 644.9, 643.5, 643.9, 644.1, 638.9, 636.0, 635.9, 634.8, 636.1, 643.7, 642.3, 642.2, 640.3, 640.8]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: bandwidth
  workload: copy of 2048 MiB, read plus written
  unit: GB/s
  better: higher
  samples: [3034.0, 3033.0, 3034.0, 3031.0, 3031.0, 3032.0, 3032.0, 3030.0, 3031.0, 3031.0, 3030.0, 3031.0, 3029.0, 3030.0,
    3030.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_flash
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [226.1, 225.9, 224.3, 225.8, 226.1, 222.5, 226.3, 223.0, 227.1, 225.7, 222.0, 224.9, 226.2, 225.2, 227.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_efficient
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [119.8, 119.3, 119.6, 119.1, 119.7, 118.4, 118.3, 119.0, 118.9, 118.5, 119.0, 119.8, 118.3, 118.4, 118.6]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_cudnn
  workload: 32x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [403.3, 390.6, 400.7, 404.2, 404.5, 403.3, 391.1, 404.3, 399.2, 395.2, 403.6, 399.3, 410.2, 398.9, 403.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: sdpa_math
  workload: 16x4x2048x128 bfloat16 causal, forward and backward
  unit: TFLOP/s
  better: higher
  samples: [15.66, 15.51, 15.62, 15.68, 15.58, 15.6, 15.59, 15.65, 15.54, 15.6, 15.48, 15.5, 15.49, 15.48, 15.46]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: experts
  workload: 32x8192x512x2048 bfloat16
  unit: TFLOP/s
  better: higher
  samples: [661.5, 661.1, 652.6, 624.5, 599.9, 661.3, 657.7, 639.1, 601.8, 587.7, 661.9, 660.4, 633.1, 604.5, 604.5]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_device
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [1379.0, 1380.0, 1381.0, 1382.0, 1381.0, 1380.0, 1382.0, 1383.0, 1384.0, 1384.0, 1379.0, 1379.0, 1379.0, 1378.0,
    1379.0]
  margin: 0.2
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [6.46, 6.644, 6.509, 6.488, 6.977, 6.518, 6.37, 5.808, 6.518, 6.59, 6.774, 6.779, 6.741, 6.528, 6.88]
  margin: 0.6
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: paging_host_pinned
  workload: 32 experts of 4 MiB
  unit: GB/s
  better: higher
  samples: [47.47, 47.44, 47.44, 47.42, 47.43, 50.93, 50.09, 47.43, 47.47, 47.42, 47.63, 49.05, 49.8, 48.04, 50.09]
  margin: 0.6
  hardware: {backend: cuda, arch: sm_90, name: NVIDIA H100 80GB HBM3, processors: 132, memory_gb: 79.2}
  versions: {torch: 2.11.0+cu130, cuda: '13.0', python: 3.12.3, os: linux}
  date: '2026-12-25'
- metric: training_speed
  workload: tier high, 524288 tokens in passes of 32 rows, bfloat16 compiled
  unit: tokens/s
  better: higher
  samples: [1594000.0, 1583000.0, 1488000.0, 1598000.0, 1580000.0, 1493000.0, 1592000.0, 1575000.0, 1489000.0]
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
  samples: [1175000.0, 1170000.0, 1157000.0, 1173000.0, 1169000.0, 1161000.0, 1174000.0, 1173000.0, 1152000.0]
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
