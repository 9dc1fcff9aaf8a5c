"""What becomes of an environment after its install, with the real torch in it."""

from support.wheels import make_wheel

TRAIN = ("-m", "torchrig_runtime.train", "--device", "cpu", "--tier", "low", "--tokens-per-step", "512", "--json")


def add_damage_repair_and_train(tool, prefix, folder, *vendor_files):
    """`vendor_files` are paths from the site folder: the first is edited, and the others are deleted."""

    def command(name, *arguments, **options):
        return tool(name, "--prefix", prefix, *arguments, **options)

    def site():
        generation = prefix / "generations" / (prefix / "active").read_text(encoding="utf-8").strip()
        return next(
            path for pattern in ("Lib/site-packages", "lib/*/site-packages") for path in generation.glob(pattern)
        )

    command("verify", "--deep")
    wheel = make_wheel(folder, "tiny", "1.0", requires=["torch>=2.5", "torchvision"])
    assert command("add", wheel, "--json").json["packages"]["tiny"] == "1.0"

    whole = {name: (site() / name).read_bytes() for name in vendor_files}
    edited, *deleted = (site() / name for name in vendor_files)
    edited.write_bytes(edited.read_bytes()[::-1])
    for path in deleted:
        path.parent.chmod(0o755)
        path.unlink()
    report = command("verify", code=1).stdout
    assert all(path.name in report for path in (edited, *deleted)), report

    command("repair")
    command("verify", "--deep")
    assert {name: (site() / name).read_bytes() for name in vendor_files} == whole
    assert (site() / "tiny").is_dir()
    losses = command("run", "--", "python", *TRAIN, "--steps", "4").json["losses"]
    assert len(losses) == 4 and losses[-1] < losses[0]
