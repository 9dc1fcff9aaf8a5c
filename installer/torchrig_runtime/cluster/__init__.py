"""What `check-cluster` runs inside its Slurm job: a coordinator, an agent on each node, and a rank on each GPU."""
