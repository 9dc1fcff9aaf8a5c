"""The tool's side of `check-cluster`: it submits a Slurm job, and judges each node by the results."""
