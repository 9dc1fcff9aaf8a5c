"""The options of the jobs that the tool writes or submits."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from torchrig.activate import render
from torchrig.base.settings import SlurmSettings
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt


def site_options(slurm: SlurmSettings, backend: str) -> list[list[str]]:
    """Each option as its words. A GPU job that names no count takes one GPU on each node."""
    extra = [words(option) for option in slurm.options]
    usual = 0 if backend == "cpu" or asks_for_gpus(slurm.options) else 1
    gpus = usual if slurm.gpus_per_node is None else slurm.gpus_per_node
    named = {"partition": slurm.partition, "account": slurm.account, "gpus-per-node": gpus}
    return [[f"--{name}={value}"] for name, value in named.items() if value] + extra


def asks_for_gpus(options: Iterable[str]) -> bool:
    return any(option.startswith(("--gres", "--gpus", "-G")) for option in options)


def words(option: str) -> list[str]:
    """`--qos high` is two words, and `--comment=two words` is one."""
    name, _, value = option.strip().partition(" ")
    return [option.strip()] if "=" in name or not value else [name, value.strip()]


def value_of(arguments: Sequence[str], long: str, short: str | None = None) -> str | None:
    """An option's value in any of its spellings. Of several, the last counts, as for sbatch."""
    value = None
    for word, following in zip_longest(arguments, arguments[1:]):
        if word in (long, short):
            value = following
        elif word.startswith(f"{long}=") or (short and word.startswith(short)):
            value = word.removeprefix(f"{long}=").removeprefix(short or "")
    return value


def example_job(prefix: Prefix, receipt: Receipt) -> str:
    slurm = receipt.site.slurm
    own = ["--job-name=torchrig-train", "--nodes=2", "--ntasks-per-node=1", "--time=15"]
    own.append(f"--cpus-per-task={slurm.gpus_per_node or 1}")
    options = [[option] for option in own] + site_options(slurm, receipt.backend)
    return render.template("job.sbatch", prefix=prefix, options=options, on_cpu=receipt.backend == "cpu")
