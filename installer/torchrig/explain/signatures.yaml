# What logs say, and what it means. docs/troubleshooting.md describes the keys.
# A line belongs to the first signature that matches it, so the specific come before the general.
format: 1
signatures:
  # The build does not fit the GPU or the driver

  - code: driver-too-old
    says: ["driver on your system is too old (found version {cuda_number}"]
    where: {cuda_number: '\d{4,5}'}
    cause: the NVIDIA driver offers CUDA {cuda_number} at most, and this torch was built for a newer CUDA
    cure: &older-build >-
      `{tool} install` picks a build that this driver runs; a newer driver also works, if you may change it
    explains: &no-gpu [no-gpu-visible, nccl-error]
  - code: driver-too-old
    says:
      - driver on your system is too old
      - driver version is insufficient for CUDA runtime
      - cudaErrorInsufficientDriver
      - PTX was compiled with an unsupported toolchain
      - requires a newer CUDA driver
      - "unsatisfied condition: cuda>="
      - "Triton Error [CUDA]: device kernel image is invalid"
      - cudaErrorUnsupportedPtxVersion
    cause: the NVIDIA driver is older than the CUDA that this program was built for
    cure: *older-build
    explains: *no-gpu
  - code: driver-mismatch
    says:
      - Driver/library version mismatch
      - unsupported display driver / cuda driver combination
      - forward compatibility was attempted on non supported HW
    cause: the loaded NVIDIA kernel module and libcuda are of different versions, as after an update with no reboot
    cure: >-
      reboot; in a container, take the cuda/compat folder off LD_LIBRARY_PATH; then check with `{tool} detect`
    explains: *no-gpu
  - code: driver-not-loaded
    says:
      - communicate with the NVIDIA driver
      - ROCk module is NOT loaded
      - "Unable to open /dev/kfd read-write: No such file"
    cause: the GPU's kernel driver is not loaded here, or the container was started without its devices
    cure: >-
      `{tool} detect` tells which; a container needs `--gpus all` (NVIDIA) or `--device /dev/kfd --device /dev/dri` (AMD)
    explains: [no-gpu-visible, cuda-build-without-driver]
  - code: fabric-manager
    says: ["Error 802: system not yet initialized", "CUDA error: system not yet initialized"]
    cause: the NVSwitch fabric manager is not running, or is of another version than the driver
    cure: ask the administrator to run `systemctl restart nvidia-fabricmanager`
    explains: *no-gpu
  - code: cuda-build-without-driver
    says: [Found no NVIDIA driver on your system]
    cause: >-
      this torch is a CUDA build and finds no NVIDIA driver; on an AMD machine that means that an update replaced
      the ROCm build, and no driver is at fault
    cure: >-
      `{tool} repair` restores a torchrig environment, and `{tool} install` makes a protected one; on an NVIDIA
      machine, `{tool} detect` checks the driver
    explains: [no-gpu-visible, cuda-compiler-missing]
  - code: cpu-build-on-gpu
    says:
      - Torch not compiled with CUDA enabled
      - PyTorch is not linked with support for cuda devices
      - module 'torch._C' has no attribute '_cuda_setDevice'
    cause: this torch is a CPU build, usually because a later install replaced the GPU build
    cure: "`{tool} repair` restores a torchrig environment, and `{tool} install` makes one with the build for this GPU"
    explains: [no-gpu-visible, no-collectives, cuda-compiler-missing]
  - code: no-kernels
    says: ["with CUDA capability {arch} is not compatible"]
    cause: this torch has no kernels for the card's architecture, {arch}
    cure: &by-capability "`{tool} install` picks the build by the card's compute capability"
  - code: no-kernels
    says:
      - "HIP error: invalid device function"
      - "HIP error: no kernel image is available"
      - "HIP failure: 'invalid device function'"
      - hipErrorInvalidDeviceFunction
      - hipErrorNoBinaryForGpu
      - "rocBLAS error: ...Could not load ...TensileLibrary..."
      - "rocBLAS error: Cannot read ...TensileLibrary..."
      - "rocBLAS error: Could not initialize Tensile"
    cause: >-
      the work went to an AMD GPU that this build has no kernels for: either an integrated GPU that comes before
      the card, or the only GPU, whose gfx target the wheel lacks
    cure: >-
      `{tool} doctor` on that machine tells which; for the first, set HIP_VISIBLE_DEVICES to the card's number, and
      for the second run `{tool} install`
  - code: no-kernels
    says:
      - no kernel image is available
      - cudaErrorNoKernelImageForDevice
      - "CUDA error: invalid device function"
      - no longer supports this GPU because it is too old
      - Minimum and Maximum cuda capability supported by this version
      - CUBLAS_STATUS_ARCH_MISMATCH
      - CUDNN_STATUS_ARCH_MISMATCH
      - Found GPU...which is of cuda capability
      - Found GPU...which is of compute capability
      - is not compatible with devices with SM
      - invalid value for --gpu-architecture
      - is not defined for option 'gpu-name'
    cause: this torch, or an extension, has no kernels for the card, although it sees it
    cure: >-
      `{tool} install` picks the build by the card's compute capability; in a uv project also set UV_NO_SYNC=1, or
      `uv run` brings the locked wheel back
  - code: device-package-missing
    says:
      - hipErrorInvalidImage
      - "HIP error: device kernel image is invalid"
      - hipErrorInvalidKernelFile
      - "HIP error: invalid kernel file"
    cause: >-
      this ROCm torch keeps its kernels in a package per GPU, amd-torch-device-gfxNNNN, and the one for this GPU is
      not installed
    cure: >-
      `{tool} install` brings it; by hand, ask AMD's index for the extra, as in `torch[device-gfx1151]` and
      `torchvision[device-gfx1151]`
  - code: arch-override
    says: [HSA_STATUS_ERROR_INVALID_ISA, HSA_OVERRIDE_GFX_VERSION ... is invalid]
    cause: kernels for another AMD architecture were sent to this GPU, as HSA_OVERRIDE_GFX_VERSION makes happen
    cure: unset HSA_OVERRIDE_GFX_VERSION, then run `{tool} doctor`
  - code: compile-unsupported
    says:
      - too old to be supported by the triton
      - Triton only supports devices of CUDA Capability
      - GPUTooOldForTriton
    cause: torch.compile needs Triton, and Triton needs a GPU of compute capability 7.0 or more
    cure: set `TORCHDYNAMO_DISABLE=1`, which runs the same code without compiling
  - code: compile-toolchain-missing
    says:
      - Cannot find a working triton installation
      - Failed to find C compiler
      - No working C++ compiler found
      - "Compiler: cl is not found"
      - "Python.h: No such file"
      - Ninja is required to load C++ extensions
    cause: code has to be compiled at run time, and Triton, a C compiler, ninja or Python's headers are missing
    cure: set `TORCHDYNAMO_DISABLE=1` to run torch without compiling, or install what the line names
  - code: dtype-unsupported
    says:
      - Device does not support bfloat16
      - Bfloat16 is only supported on GPUs
      - setup doesn't support bf16
      - Feature '.bf16' requires .target
    cause: the program asks for bfloat16, which this GPU lacks
    cure: train in float16 with loss scaling, or in float32; `{tool} install --dry-run` prints what suits this card
  - code: attention-unsupported
    says: [FlashAttention only supports Ampere GPUs, No available kernel. Aborting execution]
    cause: the attention kernel that the program asks for does not exist for this GPU
    cure: let torch choose; in transformers, pass `attn_implementation="sdpa"`

  # Devices and masks

  - code: device-permission
    says:
      - "/dev/kfd...Permission denied"
      - "Permission denied: '/dev/dri/renderD..."
      - "Permission denied: '/dev/kfd"
      - "/dev/kfd read-write: Operation not permitted"
      - "/dev/dri/renderD...Permission denied"
      - is not member of "{group}" group, the default DRM access group
    cause: >-
      you may not open /dev/kfd or /dev/dri/renderD*, which belong to a group, usually `render`, that you are not in
    cure: >-
      `sudo usermod -aG "$(stat -c %G /dev/kfd)" "$USER"`, then log in again; a container needs `--group-add` with
      that group's number
    explains: *no-gpu
  - code: mask-conflict
    says:
      - Please use HIP_VISIBLE_DEVICES instead of ROCR_VISIBLE_DEVICES
      - HIP_VISIBLE_DEVICES contains more devices than ROCR_VISIBLE_DEVICES
      - Conflicting visibility of agent...
      - Inconsistent values found. Please use either HIP_VISIBLE_DEVICES
    cause: the program refuses this combination of ROCR_VISIBLE_DEVICES with the HIP and CUDA masks
    cure: >-
      HIP_VISIBLE_DEVICES counts within what ROCR_VISIBLE_DEVICES leaves, so never copy the value across: for two
      GPUs set `HIP_VISIBLE_DEVICES=0,1`; `{tool} doctor` in the job checks the masks
    explains: *no-gpu
  - code: no-gpu-visible
    says: [No HIP GPUs are available, hipErrorNoDevice, no ROCm-capable device is detected]
    cause: >-
      ROCm sees no GPU: most often ROCR_VISIBLE_DEVICES and HIP_ or CUDA_VISIBLE_DEVICES filter one after the other
      and leave none; else /dev/kfd is closed to you, or the job asked for no GPU
    cure: set only one mask, or count from 0 in the second; `{tool} doctor` in the same job or shell tells which it is
  - code: no-gpu-visible
    says:
      - No CUDA GPUs are available
      - no CUDA-capable device is detected
      - ProcessGroupNCCL is only supported with GPUs
      - CUDA driver initialization failed
      - CUDA unknown error - this may be due
      - on a CUDA device but torch.cuda.is_available() is False
      - Torch is not able to use GPU
      - Cannot access accelerator device when none is available
      - No supported gpu backend found
      - "Failed to initialize NVML: Unknown Error"
    cause: torch sees no GPU, because a mask hides it, the job asked for none, or the driver cannot start
    cure: "`{tool} doctor` in the same job or shell tells which"
  - code: rank-device-mismatch
    says: [invalid device ordinal, Duplicate GPU detected]
    cause: the ranks on a node do not match the GPUs that they can see, one each
    cure: >-
      start one rank per GPU and pick the device by LOCAL_RANK; with `--gpus-per-task` each task sees only device 0;
      `{tool} doctor` in the job checks the masks
    explains: [nccl-error]
  - code: gpu-busy
    says: [busy or unavailable]
    cause: another process holds the GPU, which is in exclusive mode
    cure: "`nvidia-smi` lists the process; start one process per GPU"
  - code: gpu-hardware-fault
    says: [uncorrectable ECC error, fallen off the bus, uncorrectable NVLink error, "HW Exception by GPU ...GPU Hang"]
    cause: the GPU reported a hardware fault or hung
    cure: tell the administrator and leave that node out with `--exclude`; `{tool} check-cluster` tests every node
  - code: gpu-out-of-memory
    says:
      - CUDA out of memory
      - HIP out of memory
      - "CUDA error: out of memory"
      - "HIP error: out of memory"
      - Cuda failure ...'out of memory'
      - MPS backend out of memory
      - CUBLAS_STATUS_ALLOC_FAILED
      - hipErrorOutOfMemory
      - XPU out of memory
      - CUDNN_STATUS_ALLOC_FAILED
      - HIPBLAS_STATUS_ALLOC_FAILED
      - "OutOfMemoryError: Allocation on device"
      - "Triton Error [CUDA]: out of memory"
    cause: the GPU ran out of memory
    cure: lower the batch size per device and accumulate gradients, or turn on gradient checkpointing
    explains: [nccl-error]
  - code: gpu-kernel-fault
    says: [device-side assert triggered, illegal memory access was encountered, Memory access fault by GPU]
    cause: a kernel read or wrote out of bounds, often through a token id or label beyond the model's size
    cure: run again with `CUDA_LAUNCH_BLOCKING=1` (on AMD `AMD_SERIALIZE_KERNEL=3`) to get the true line
    explains: [nccl-error]

  # MIOpen

  - code: miopen-cache
    says:
      - Internal error while accessing SQLite database
      - "MIOpen...database disk image is malformed"
      - "MIOpen...database is locked"
      - "MIOpen...locking protocol"
      - "MIOpen...readonly database"
      - "MIOpen...Timeout while waiting for Database"
      - "MIOpen...Permission denied"
      - "MIOpen...disk I/O error"
      - "MIOpen...unable to open database file"
      - "MIOpen...file is not a database"
      - "MIOpen...SQLite prepare error"
      - "MIOpen...Stale file handle"
      - "Cannot open database file...miopen..."
      - "filesystem error: ...miopen..."
    cause: several jobs or users share one MIOpen cache, an SQLite file that a network filesystem cannot lock
    cure: >-
      on every node: `export MIOPEN_USER_DB_PATH=/tmp/miopen-$USER-$SLURM_JOB_ID; export
      MIOPEN_CUSTOM_CACHE_DIR=$MIOPEN_USER_DB_PATH; mkdir -p $MIOPEN_USER_DB_PATH`; `{tool} env --slurm` does this
    explains: [miopen-error]
  - code: miopen-compile
    says:
      - "MIOpen...HIPRTC_ERROR_COMPILATION"
      - "fatal error: 'type_traits' file not found"
      - "MIOpen...Code object build failed"
      - "HIPRTC_ERROR_COMPILATION...MIOpen..."
    cause: MIOpen compiles this kernel at run time and cannot, which is a fault in ROCm and not in your set-up
    cure: >-
      no fix is known; `torch.backends.cudnn.enabled = False` goes round MIOpen, and models without convolutions or
      BatchNorm are not affected
    explains: [miopen-error]
  - code: miopen-error
    says: [miopenStatusUnknownError, miopenStatusInternalError]
    cause: MIOpen failed, usually over a cache that it cannot write or a kernel that it cannot compile
    cure: run again with `MIOPEN_LOG_LEVEL=5` to see which; `torch.backends.cudnn.enabled = False` goes round MIOpen

  # Windows

  - code: paged-pool-exhausted
    says: [WinError 1450, os error 1450, OSError 1450, ERROR_NO_SYSTEM_RESOURCES, Insufficient system resources exist]
    cause: mapping a large checkpoint used up Windows' paged pool (error 1450), however much RAM is free
    cure: load it with `from_pretrained(..., disable_mmap=True)`, which needs transformers 5.6 or later
  - code: page-file-small
    says: [WinError 1455, os error 1455, OSError 1455, "error code: <1455>", paging file is too small]
    cause: RAM and the page file together cannot back what the program asked for (error 1455)
    cure: run `SystemPropertiesAdvanced`, and under Performance, Advanced, Virtual memory enlarge the page file
  - code: dll-init-failed
    says: [WinError 1114, "(DLL) initialization routine failed"]
    cause: >-
      an outdated Visual C++ runtime was loaded before torch (error 1114), either the system's or a copy inside a
      package such as PyQt5
    cure: >-
      `winget install Microsoft.VCRedist.2015+.x64` brings Microsoft's newest; and import torch before PyQt5 and the like
  - code: vc-runtime-missing
    says:
      - WinError 126...Error loading
      - Visual C++ Redistributable is not installed
      - DLL load failed while importing _C:...module could not be found
      - "DLL load failed: The specified module could not be found"
      - Could not find module '...torch\lib\...dll' (or one of its dependencies)
      - VCRUNTIME140...dll was not found
      - MSVCP140...dll was not found
    cause: the DLL that is named is there, but one that it needs is not (error 126), usually of the Visual C++ runtime
    cure: >-
      `winget install Microsoft.VCRedist.2015+.x64`; if torch 2.4.0 still misses libomp140, take another torch
      release; never copy a DLL from a download site
  - code: library-shadowed
    says: [WinError 182...Error loading, WinError 193...Error loading]
    cause: a DLL that torch needs was found first in another version or for another processor, usually through PATH
    cure: take other Pythons' and toolkits' folders off PATH; `{tool} doctor` checks torch's own files
  - code: dll-blocked
    says: [WinError 4551, Application Control policy has blocked]
    cause: Smart App Control or a company policy refuses an unsigned DLL of this build (error 4551)
    cure: take another release with `{tool} install`, or ask whoever manages this computer to allow the file
  - code: path-too-long
    says: [WinError 206, os error 206, filename or extension is too long, have Windows Long Path support enabled]
    cause: a path passed Windows' limit of 260 characters
    cure: install into a short folder, as in `{tool} install --prefix C:\rig`
  - code: code-page
    says:
      - "'charmap' codec can't"
      - "'gbk' codec can't"
      - "'ascii' codec can't"
      - "'cp{page}' codec can't"
    where: {page: '\d+'}
    cause: Python used Windows' legacy code page, or a bare C locale, for UTF-8 text
    cure: set PYTHONUTF8=1; on Windows `setx PYTHONUTF8 1` keeps it for new terminals
  - code: no-distributed
    says:
      - No module named 'torch._C._distributed_c10d'
      - module 'torch.distributed' has no attribute 'is_initialized'
      - module 'torch.distributed' has no attribute 'init_process_group'
      - module 'torch.distributed' has no attribute 'ReduceOp'
      - module 'torch.distributed' has no attribute 'ProcessGroup'
      - module 'torch.distributed' has no attribute 'group'
      - module 'torch.distributed' has no attribute 'Store'
      - module 'torch.distributed' has no attribute 'Work'
      - module 'torch.distributed' has no attribute 'Backend'
      - module 'torch.distributed' has no attribute 'barrier'
      - module 'torch.distributed' has no attribute 'get_rank'
      - module 'torch.distributed' has no attribute 'get_world_size'
      - module 'torch._C' has no attribute '_distributed_c10d'
      - "'_c10d_functional' object has no attribute"
      - cannot import name '{name}' from 'torch.distributed' (
    cause: this torch was built without torch.distributed, and {importer} uses it without checking
    cure: >-
      change the version of {importer}, or remove it; installing the same torch again does not help; `{tool} install`
      pins a transformers that works
  - code: no-collectives
    says: [without libuv support]
    cause: this torch lacks libuv, which torch.distributed uses by default for its rendezvous
    cure: set `USE_LIBUV=0`
  - code: no-collectives
    says: [doesn't have NCCL built in]
    cause: this torch has no NCCL or RCCL, as on Windows and in CPU builds
    cure: use `init_process_group("gloo")`

  # Packages that do not match torch

  - code: family-mismatch
    severity: warning
    says: [Failed to load image Python extension]
    cause: torchvision's image extension does not load, which often means that it was built for another torch
    cure: &check-family "`{tool} doctor` in that environment names the versions that belong together"
  - code: family-mismatch
    says:
      - operator torchvision::{operator} does not exist
      - Couldn't load custom C++ ops
      - Could not run 'torchvision::{operator}' with arguments from the 'CUDA' backend
      - module 'torchvision' has no attribute 'extension'
      - PyTorch and torchvision were compiled with different CUDA
      - "torchvision/...undefined symbol"
      - No such operator torchvision::{operator}
      - "'torchvision' object has no attribute 'nms'"
    cause: torchvision was built for another torch than the one installed
    cure: *check-family
    explains: [transformers-import]
  - code: family-mismatch
    says:
      - PyTorch and TorchAudio were compiled with different CUDA
      - "torchaudio/...undefined symbol"
      - operator torchaudio::{operator} does not exist
      - No such operator torchaudio::{operator}
      - "Could not load this library: ...torchaudio..."
    cause: torchaudio was built for another torch than the one installed
    cure: *check-family
    explains: [transformers-import]
  - code: numpy-abi
    says:
      - compiled using NumPy 1.x cannot be run
      - _ARRAY_API not found
      - numpy.dtype size changed
      - numpy.core.multiarray failed to import
      - "RuntimeError: Numpy is not available"
      - module compiled against ABI version
      - was removed in the NumPy 2.0 release
    cause: torch or another compiled module was built for NumPy 1 and cannot use the NumPy that is installed
    cure: '`python -m pip install "numpy<2"`'
    explains: [transformers-import]
  - code: library-shadowed
    says:
      - "undefined symbol: __nvJitLink..."
      - "undefined symbol: nccl..."
      - "undefined symbol: cublas..."
      - "undefined symbol: cuda..."
      - "undefined symbol: cupti..."
      - "undefined symbol: hsa_..."
      - "undefined symbol: hip..."
      - "undefined symbol: ...version libcu..."
      - "undefined symbol: ...version libnv..."
      - "undefined symbol: cudnn..."
      - "undefined symbol: cusparse..."
      - "undefined symbol: nvrtc..."
      - "undefined symbol: rocblas_..."
      - "undefined symbol: amdsmi_..."
      - "undefined symbol: rsmi_..."
      - not defined in file libnv...
      - version `libcu...' not found
      - version `libnv...' not found
      - not defined in file libcu...
      - "libhsa-runtime64.so...: version `ROCR_..."
      - "libamdhip64.so...: version `hip_..."
      - cuDNN version incompatibility
      - CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH
    cause: >-
      a CUDA or ROCm library of another version was loaded in place of the wheel's own, usually from a toolkit on
      LD_LIBRARY_PATH
    cure: >-
      take the toolkit's entry off LD_LIBRARY_PATH, as `module unload cuda` would, and keep the others;
      `{tool} doctor` in that shell names the entry
  - code: extension-mismatch
    says:
      - "undefined symbol: _ZN3c10..."
      - "undefined symbol: _ZNK3c10..."
      - "undefined symbol: _ZN2at..."
      - "undefined symbol: _ZNK2at..."
      - "undefined symbol: _ZN5torch..."
      - "undefined symbol: _ZNK5torch..."
      - "undefined symbol: _ZN6caffe2..."
      - "undefined symbol: _ZN4c10d..."
      - "undefined symbol: _ZT...c10..."
      - "undefined symbol: _ZT...torch..."
      - "undefined symbol: _Z...N2at6Tensor..."
      - "undefined symbol: _Z...N3c10..."
      - "undefined symbol: aoti_torch_..."
      - "undefined symbol: THPVariable..."
      - "Symbol not found: __ZN...c10..."
      - "Symbol not found: __ZN2at..."
      - DLL load failed while importing flash_attn...
      - WinError 127
      - DLL load failed while importing ...procedure could not be found
      - No module named 'flash_attn_2_cuda'
    cause: a compiled extension ({importer}) was built for another torch, or with another C++ ABI
    cure: >-
      install the release that was built for this torch, or rebuild it with `python -m pip install --force-reinstall
      --no-deps --no-build-isolation --no-cache-dir --no-binary :all: NAME`; `{tool} doctor` tries each extension
    explains: [transformers-import]
  - code: vc-runtime-missing
    says: ["DLL load failed while importing _C:"]  # Windows gives the reason in the user's language.
    cause: a DLL that torch's core needs does not load, usually one of the Visual C++ runtime
    cure: "`winget install Microsoft.VCRedist.2015+.x64`; `{tool} doctor` checks the runtime and torch's own files"
  - code: extension-mismatch
    severity: warning
    says: [xFormers can't load C++/CUDA extensions]
    cause: xformers was built for another torch, so its kernels are switched off
    cure: "`python -m pip uninstall xformers`; torch's own attention does the same job"
  - code: library-incompatible
    says: ["undefined symbol: iJIT_NotifyEvent"]
    cause: this conda torch was built for an MKL before 2024.1, and a later one is installed
    cure: '`conda install "mkl<2024.1"`'
  - code: library-incompatible
    says: [cannot enable executable stack as shared object requires]
    cause: glibc 2.41 and later refuse a library of this older build, which asks for an executable stack
    cure: take a newer build with `{tool} install`, or run `patchelf --clear-execstack` on the library that is named
  - code: system-library-old
    says:
      - "version `GLIBCXX_{version}' not found"
      - "version `GLIBC_{version}' not found"
      - "version `CXXABI_{version}' not found"
    cause: a compiled module needs a newer C or C++ runtime ({version}) than the one that was loaded
    cure: take old compilers' and conda's folders off LD_LIBRARY_PATH; if the system itself is older, use a container
  - code: bitsandbytes-binary
    says: ["libbitsandbytes_{binary}: cannot open shared object file"]
    cause: bitsandbytes has no binary libbitsandbytes_{binary}, the name that it works out from torch's CUDA or ROCm
    cure: &other-binary >-
      `{tool} doctor` lists the binaries that it holds; choose one with BNB_ROCM_VERSION or BNB_CUDA_VERSION, or
      install a release that has yours
  - code: library-missing
    says:
      - "ImportError: lib{library}: cannot open shared object file"
      - "OSError: lib{library}: cannot open shared object file"
      - "Could not load library ...Error: lib{library}: cannot open shared object file"
      - "ValueError: lib{library} not found in the system path"
      - "while loading shared libraries: lib{library}: cannot open"
    cause: >-
      lib{library} cannot be found: a runtime package is gone, a module is not loaded, or the package was built for
      another CUDA or ROCm
    cure: "`{tool} doctor` in that shell checks the build and its runtime packages"
    explains: [transformers-import]
  - code: openmp-twice
    says: ["OMP: Error #15"]
    cause: two packages each loaded their own OpenMP runtime, usually one from conda and one from pip
    cure: take torch and NumPy from the same source; `{tool} install` makes such an environment
  - code: bitsandbytes-binary
    says:
      - Configured ROCm binary not found
      - Configured CUDA binary not found
      - Could not find the bitsandbytes CUDA binary
      - Could not find the bitsandbytes ROCm binary
      - "CUDA SETUP: Required library version not found"
      - "libbitsandbytes_cpu.so: undefined symbol"
      - CUDA Setup failed despite GPU being available
      - bitsandbytes was compiled without GPU support
    cause: >-
      bitsandbytes has no binary under the name that it works out from torch's CUDA or ROCm version (ROCm 7.14
      becomes 84)
    cure: *other-binary
  - code: cuda-compiler-missing
    says: ["DeepSpeed compiles its {op} op with hipcc"]  # From vendor/deepspeed/no-toolkit.patch.
    cause: DeepSpeed compiles {op} at its first use, and this node has no ROCm to do that with
    cure: >-
      `module load` ROCm in the job, or set ROCM_HOME to it; torch's own optimizers need no compiler
  - code: cuda-compiler-missing
    says: [CUDA_HOME does not exist]  # DeepSpeed 0.15.4, op_builder/builder.py.
    cause: >-
      DeepSpeed sees a GPU, and then needs the CUDA compiler or, on AMD, ROCm; it says CUDA_HOME also when ROCM_HOME is
      what is missing
    cure: >-
      `module load` ROCm or CUDA in the job, or set ROCM_HOME or CUDA_HOME; if DeepSpeed is a component,
      `{tool} install` on its prefix builds one that imports without a toolkit
  - code: cuda-compiler-missing
    says:
      - CUDA_HOME environment variable is not set
      - "No such file or directory: '...bin/nvcc'"
      - "No such file or directory: 'nvcc'"
      - but nvcc was not found
      - "bin/nvcc: not found"
      - "bin/nvcc: No such file"
    cause: >-
      an extension needs a GPU compiler, which torch's wheels do not carry; a ROCm torch that finds no ROCm asks for
      CUDA's too, and so does a CUDA torch that has replaced it
    cure: >-
      run `{tool} doctor` first to check the build; then install or `module load` the toolkit of torch's CUDA or ROCm
      version, and set CUDA_HOME or ROCM_HOME
  - code: cuda-compiler-mismatch
    says:
      - The detected CUDA version ({found}) mismatches
      - Installed CUDA version {found} does not match
    cause: the CUDA toolkit here is {found}, and torch was built with another
    cure: point CUDA_HOME at a toolkit of the version that `python -c "import torch; print(torch.version.cuda)"` prints
  - code: transformers-torch-load
    says: [upgrade torch to at least v2.6]
    cause: transformers 4.52 and later refuse to read pickled checkpoints with a torch before 2.6
    cure: >-
      use safetensors weights (`use_safetensors=True`); a bare `pip install -U torch` would replace your GPU build,
      and a transformers before 4.52 gives up a security check
  - code: transformers-too-new
    says:
      - module 'torch' has no attribute 'float8_e8m0fnu'
      - module 'torch' has no attribute 'accelerator'
      - module 'torch' has no attribute 'xpu'
      - module 'torch' has no attribute 'int1'
      - module 'torch' has no attribute 'uint16'
      - module 'torch' has no attribute 'uint64'
      - module 'torch' has no attribute 'uint32'
      - module 'torch' has no attribute 'float4_e2m1fn_x2'
      - module 'torch.nn' has no attribute 'RMSNorm'
      - module 'torch.amp' has no attribute 'GradScaler'
      - module 'torch.library' has no attribute 'custom_op'
      - cannot import name 'TransformGetItemToIndex'
      - is_autocast_enabled() takes no arguments
      - module 'torch' has no attribute 'float8_e4m3fn'
      - cannot import name 'DTensor' from 'torch.distributed.tensor'
      - module 'torch' has no attribute 'get_default_device'
      - module 'torch.compiler' has no attribute 'is_compiling'
      - module 'torch.library' has no attribute 'register_fake'
      - has no attribute 'register_pytree_node'
      - Disabling PyTorch because PyTorch >=
    cause: transformers, or a library that it loads, needs a newer torch than this one
    cure: >-
      keep the torch, which fits your GPU, and take an older transformers; `{tool} doctor` names one that works
    explains: [transformers-import]
  - code: transformers-import
    symptom: true
    says:
      - "Could not import module '{name}'. Are this object's requirements"
      - "Failed to import transformers.{name} because"
    cause: transformers could not import {name}, and hides the reason behind this message
    cure: "`{tool} doctor` in that environment shows the error underneath"
  - code: folder-clash
    says:
      - cannot import name '{name}' from 'triton...
      - module 'triton...' has no attribute
      - No module named 'triton.{name}'
      - "libtriton.so: undefined symbol"
    cause: >-
      the `triton` folder is not the one that this torch was built with; a second distribution may have overwritten it
    cure: "`{tool} doctor` names the owners; remove all of them before you install one again"
  - code: folder-shadows
    says: [partially initialized module 'torch'...most likely due to a circular import]
    cause: torch was imported while it was still being imported, usually because a file of yours is named torch.py
    cure: rename that file; `{tool} doctor` in the same folder looks for it
  - code: dependency-version
    says: [is required for a normal functioning of this module]
    cause: a package of the wrong version was imported, often from ~/.local, which comes before a container's own
    cure: set `PYTHONNOUSERSITE=1`; `{tool} doctor` prints where each package is loaded from
  - code: user-site-shadows
    says: ["cannot import name '{name}' from .../.local/lib/python..."]
    cause: a package in ~/.local, which comes before a container's or a conda environment's own, lacks {name}
    cure: set `PYTHONNOUSERSITE=1`; `{tool} doctor` prints where each package is loaded from
    explains: [transformers-import]
  - code: pkg-resources-missing
    says: ["ModuleNotFoundError: No module named 'pkg_resources'"]
    cause: "{importer} imports pkg_resources, which setuptools 82 removed"
    cure: '`python -m pip install "setuptools<81"`'

  # Disk, network and indexes

  - code: shm-small
    says:
      - insufficient shared memory
      - out of shared memory
      - unable to write to file </torch_...
      - unable to allocate shared memory
      - Error while creating shared memory segment
      - failed to extend /dev/shm/...
      - "No space left on device: '/dev/shm"
      - posix_fallocate failed
    cause: /dev/shm is too small for the data loader's workers or for NCCL
    cure: start the container with `--shm-size=8g` or `--ipc=host`, or use `num_workers=0`
    explains: [nccl-error, disk-full]
  - code: disk-full
    says:
      - No space left on device
      - Disk quota exceeded
      - not enough space on the disk
      - WinError 112
      - os error 112
      - "OSError: Not enough disk space"
      - PytorchStreamWriter failed writing file
    cause: a disk or a quota is full; it may be the temporary folder or a cache, while the target has room
    cure: >-
      `{tool} doctor` checks each of them; point TMPDIR, UV_CACHE_DIR, PIP_CACHE_DIR or HF_HOME at a larger disk
  - code: cache-on-network
    says:
      - "Stale file handle: ...triton..."
      - "Stale file handle: ...torch_extensions"
      - "Stale file handle: ...torchinductor..."
    cause: processes on several nodes share one kernel cache on a network filesystem
    cure: point TRITON_CACHE_DIR and TORCH_EXTENSIONS_DIR at a folder on the node, as `{tool} env --slurm` does
  - code: certificate-untrusted
    says:
      - invalid peer certificate
      - CERTIFICATE_VERIFY_FAILED
      - certificate verify failed
      - unable to get local issuer certificate
      - signed certificate in certificate chain
      - certificate signed by unknown authority
      - CondaSSLError
    cause: the server's certificate is not trusted, as on a network with a root certificate of its own
    cure: >-
      set `UV_SYSTEM_CERTS=1` (an older uv: UV_NATIVE_TLS) to use the system's roots, or point SSL_CERT_FILE and
      REQUESTS_CA_BUNDLE at your organisation's bundle; do not turn verification off
    explains: &not-found [no-wheel, nightly-expired, no-network, hf-cache-miss]
  - code: proxy-refused
    says: [Proxy Authentication Required, Cannot connect to proxy, Unable to connect to proxy, Tunnel connection failed]
    cause: the proxy is out of reach or refuses the request
    cure: check HTTPS_PROXY and NO_PROXY, the user name and password included
    explains: *not-found
  - code: no-network
    says:
      - "[Errno 101] Network is unreachable"
      - Network is unreachable (os error 101
      - "Failed to establish a new connection: [Errno -2]"
      - NameResolutionError
      - "[Errno -3] Temporary failure in name resolution"
      - "[Errno 11001] getaddrinfo failed"
      - "ConnectError: [Errno -2]"
      - "CondaHTTPError: HTTP 000"
      - urlopen error [Errno -2]
      - urlopen error [Errno 11001]
      - "host='huggingface.co'...Max retries exceeded"
      - failed to lookup address information
      - Could not resolve host
      - couldn't connect to 'https://huggingface.co'
      - Connection to huggingface.co timed out
    cause: this machine cannot reach the internet, as many clusters' compute nodes cannot
    cure: >-
      download on the login node and set `HF_HUB_OFFLINE=1` in the job; for packages, carry a `{tool} bundle -o FILE` over
    explains: [no-wheel, nightly-expired, hf-cache-miss]
  - code: hf-cache-miss
    says:
      - outgoing traffic has been disabled
      - Cannot find the requested files in the disk cache
      - cannot find the requested files in the local cache
    cause: the Hugging Face library is offline or cannot connect, and the model is not in the cache that it was pointed at
    cure: download it on the login node with the same HF_HOME; `{tool} doctor` checks that HF_HOME is the parent of hub/
  - code: nightly-expired
    says:
      - No matching distribution found for {pin}
      - Could not find a version that satisfies the requirement {pin}
      - there is no version of {pin}
    where: {pin: '[\w.\[\],-]{1,80}==[\w.+]{0,60}20[2-9]\d[01]\d[0-3]\d[\w.+]{0,60}(?<!\.)'}
    cause: "{pin} is a dated nightly, and nightly indexes drop a build after two to four months"
    cure: pin a release, or a nightly that is still listed; `{tool} install` keeps the wheels that it installs from
    explains: [no-wheel]
  - code: no-wheel
    says:
      - Could not find a version that satisfies the requirement {package}
      - No matching distribution found for {package}
      - Because {package}...has no wheels with a matching
      - Because all versions of {package} have no wheels with a matching
      - we only found wheels for `{package}`
      - Because there is no version of {package}
      - Because {package} was not found in the package registry
      - Unable to find installation candidates for {package}
      - Wheels are available for `{package}` ...with the following
      - Distribution `{package}...doesn't have a source distribution or wheel
      - "ERROR: {package}...is not a supported wheel on this platform"
    where: {package: '(?:py)?torch[\w-]{0,40}|triton[\w-]{0,20}|rocm[\w-]{0,40}|amd-torch[\w-]{0,40}'}
    cause: >-
      the index has no {package} wheel of that version for this Python and operating system; a flat folder of wheels
      given as --index-url, not --find-links, looks the same
    cure: use a Python that the index serves, often an older one; `{tool} install` checks that first and brings its own
  - code: torch-conflict
    says: ["requires torch{wanted}...but you have torch {installed}"]
    where: {wanted: '[<>=!~][^\s;]{1,60}(?<!,)'}
    cause: a package asks for torch{wanted}, and {installed} is installed
    cure: "`{tool} doctor` shows whether the GPU build survived; `{tool} add NAME` refuses what would replace it"
  - code: hash-mismatch
    says: [DO NOT MATCH THE HASHES, Hash mismatch for]
    cause: a downloaded file is not the one that was locked, because the download was cut short or the mirror differs
    cure: run the same command again; if it fails the same way, tell whoever runs the index or mirror
  - code: torch-missing
    symptom: true
    says: ["ModuleNotFoundError: No module named 'torch'", requires the PyTorch library but it was not found]
    cause: >-
      the Python that ran has no torch: an earlier step failed, it is another Python than you meant, or a package
      was built in isolation
    cure: "`{tool} doctor` in the same shell shows which Python runs; to build against torch, use `{tool} add NAME`"
    explains: [worker-failed]
  - code: files-missing
    says:
      - Stale venv detected (torch could not be imported)
      - "No module named 'torch._C'"
      - "No module named 'torch.version'"
    cause: torch is installed but cannot be imported, as after an install that replaced it or was cut short
    cure: "`{tool} doctor` in that environment shows which; `{tool} repair` restores a torchrig environment"

  # Several processes

  - code: memlock-low
    says:
      - ibv_reg_mr...Cannot allocate memory
      - ibv_create_cq ...Cannot allocate memory
      - ibv_create_qp ...Cannot allocate memory
      - RLIMIT_MEMLOCK is
      - Unable to register memory ...Cannot allocate memory
      - Please set max locked memory
      - Call to ibv_reg_mr failed{no_reason}
      - Call to ibv_create_qp failed{no_reason}
    where: {no_reason: '(?! with)'}  # An older NCCL gives none.
    cause: RDMA cannot register its buffers, because the job's limit on locked memory is too low
    cure: >-
      put `ulimit -l unlimited` in the job script; if that is refused, ask the administrator for
      LimitMEMLOCK=infinity on slurmd and PropagateResourceLimitsExcept=MEMLOCK
    explains: [nccl-error, wrong-interface]
  - code: interface-missing
    says: [no socket interface found, Unable to find address for]
    cause: NCCL_SOCKET_IFNAME or GLOO_SOCKET_IFNAME matches no network interface of that node
    cure: choose one from `ip -brief address` on the compute node; the name starts with NCCL_ on AMD too
    explains: [nccl-error, wrong-interface]
  - code: fabric-plugin-missing
    says: ["NCCL WARN Error: network {network} not found"]
    cause: NCCL_NET asks for the network {network}, and no plug-in for it was loaded
    cure: load the site's module for that plug-in, so that it is on LD_LIBRARY_PATH, or unset NCCL_NET
    explains: [nccl-error]
  - code: rdma-error
    says: [Got completion from peer, Got completion with error, ibv_modify_qp failed]
    cause: >-
      an InfiniBand or RoCE transfer failed, over a bad link, a dead peer or a wrong NCCL_IB_HCA or NCCL_IB_GID_INDEX
    cure: "`{tool} check-cluster` names a bad node; `NCCL_IB_DISABLE=1` shows whether the fabric is at fault"
    symptom: true
    explains: [nccl-error, wrong-interface, collective-timeout, peer-lost, worker-failed]
  - code: port-in-use
    says: ["server socket has failed to listen ...already in use", "RuntimeError: Address already in use", EADDRINUSE]
    cause: another job, or another step of this job, already listens on MASTER_PORT on that node
    cure: >-
      source slurm.sh, which gives each job and each step a port, set no MASTER_PORT yourself, and read the variable
      inside the task, as in `srun bash -c 'torchrun --master-port=$MASTER_PORT ...'`; on one node, `torchrun --standalone`
  - code: rendezvous-unset
    says: ["environment variable {variable} expected, but not set"]
    cause: torch.distributed needs {variable}, which no launcher has set
    cure: start the program with torchrun, or source the block that `{tool} env --slurm` prints
  - code: host-out-of-memory
    says:
      - oom-kill event...
      - oom_kill event...
      - "srun: error: ...Out Of Memory"
      - "DefaultCPUAllocator: can't allocate memory"
      - "DefaultCPUAllocator: not enough memory"
      - "Out of memory: Killed process"
      - Exceeded job memory limit
      - exceeded memory limit ...being killed
      - "DataLoader worker ...killed by signal: Killed"
    cause: the job ran out of main memory, not GPU memory
    cure: ask for more with `--mem` (`--mem=0` takes the node's), or use fewer data loader workers
  - code: node-failure
    says: [DUE TO NODE FAILURE]
    cause: Slurm lost one of the job's nodes
    cure: submit the job again; `{tool} check-cluster` ends with the nodes to exclude
  - code: wrong-interface
    symptom: true
    says:
      - unhandled system error
      - ncclSystemError
      - "NCCL WARN ...connect ...No route to host"
      - "NCCL WARN ...connect ...Connection timed out"
      - "NCCL WARN ...connect ...Network is unreachable"
      - "NCCL WARN ...connect ...Software caused connection abort"
      - "NCCL WARN ...connect to 172.17.0.1"
      - socketPollConnect poll() returned
      - Gloo connectFullMesh failed
    cause: the ranks cannot reach each other, most often because NCCL or RCCL chose an interface such as docker0
    cure: >-
      name the cluster's interface, as in `export NCCL_SOCKET_IFNAME=eth0` (NCCL_ on AMD too; values match by
      prefix); `NCCL_DEBUG=INFO` shows the choice
    explains: [nccl-error, collective-timeout, startup-hang, worker-failed]
  - code: startup-hang
    symptom: true
    says: [Connected all rings]
    # From 2.22 NCCL connects trees only when it needs them, after it has said that the start is complete.
    unless: [Connected all trees, Init COMPLETE, "Connected all rings, use ring PXN"]
    cause: start-up hung after NCCL or RCCL had connected its rings and before its trees
    cure: >-
      on Slingshot set `FI_MR_CACHE_MONITOR=userfaultfd`, or go back to the last image that worked;
      `{tool} check-cluster` tries an all-reduce with a time limit
    explains: [time-limit, collective-timeout, worker-failed]
  - code: rendezvous-timeout
    symptom: true
    says: [client socket has timed out, RendezvousTimeoutError, Timed out after ...waiting for clients]
    cause: not every rank reached MASTER_ADDR in time
    cure: check that all nodes started and resolve that name; `{tool} env --slurm` sets the address, port and world size
    explains: [worker-failed]
  - code: collective-timeout
    symptom: true
    says: [Watchdog caught collective operation timeout, Timed out waiting ...for recv operation, watchdog got stuck]
    cause: a collective timed out because some rank never joined it, and this log does not say why
    cure: look at the output of the rank that did not report a timeout; `{tool} check-cluster` names a dead or slow node
    explains: [worker-failed, nccl-error, peer-lost]
  - code: time-limit
    symptom: true
    says: [DUE TO TIME LIMIT]
    cause: Slurm ended the job at its time limit
    cure: ask for more with `--time`, or resume from a checkpoint; if it had gone quiet, try `{tool} check-cluster`
    explains: [worker-failed, peer-lost, nccl-error]
  - code: nccl-error
    symptom: true
    says: [NCCL error in, ncclInternalError, ncclUnhandledCudaError, ncclInvalidUsage, NCCL communicator was aborted]
    cause: NCCL or RCCL failed, and this log does not say why
    cure: run again with `NCCL_DEBUG=INFO`, then give that log to `{tool} doctor --log`
  - code: process-crashed
    symptom: true
    says: [Segmentation fault, Illegal instruction, Signal 11 (SIGSEGV), "Windows fatal exception: access violation"]
    cause: the process crashed in compiled code
    cure: "`{tool} doctor` checks the build and its extensions; `python -X faulthandler` shows the line"
    explains: [worker-failed, peer-lost, nccl-error]
  - code: host-out-of-memory
    symptom: true
    says: [Signal 9 (SIGKILL) received, "failed (exitcode: -9)", terminated with signal SIGKILL, exits with return code = -9]
    cause: a worker was killed from outside, most often because the job ran out of main memory
    cure: ask for more with `--mem`, or use fewer data loader workers; `sacct -j JOB` or `dmesg` tells if that was why
    explains: [worker-failed, peer-lost, nccl-error]
  - code: peer-lost
    symptom: true
    says:
      - Connection closed by peer
      - Connection reset by peer
      - Connection closed by remote peer
      - remote process exited
      - ncclRemoteError
      - Connection was likely closed
      - RendezvousConnectionError
      - "[Errno 32] Broken pipe"
    cause: the other end of a connection went away, and this log does not say why
    cure: in a job, look at the output of the rank or node that ended first; else run the same command again
  - code: worker-failed
    symptom: true
    says:
      - ChildFailedError
      - ProcessRaisedException
      - ProcessExitedException
      - "SignalException: Process"
      - "CalledProcessError: Command ...torch..."
    cause: the launcher reports that a worker ended, and this log does not hold the worker's own error
    cure: keep each rank's output, with `torchrun --tee 3` or `srun --label`, and give that to `{tool} doctor --log`
