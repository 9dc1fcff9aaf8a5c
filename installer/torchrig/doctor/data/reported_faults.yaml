# Faults of published builds that show too late for a proof to find them.
format: 1
faults:
  # The report is of SD3 ControlNet on an MI300X. The way round is ours: none of the three uses AOTriton, the library
  # behind the fused kernels, whose 0.7b is suspected of NaNs in huggingface/transformers#30056 as well.
  - torch: 2.5.0+rocm6.2
    archs: [gfx942]
    fault: its attention (SDPA) gave NaN gradients after a few hundred training steps
    source: pytorch/pytorch#138764
    way_round: >-
      if gradients turn NaN, load the model with attn_implementation="flash_attention_2" or "eager", or train inside
      `torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH)`; the last two need more memory
