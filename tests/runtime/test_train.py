import json
import os
import signal
import subprocess
import sys

import pytest

from support.needs import ROOT

pytestmark = pytest.mark.heavy
SMALL = ["--device", "cpu", "--tokens-per-step", "1024", "--json"]
STORY = "The quick brown fox jumps over the lazy dog.\nCafé au lait.\n" * 5


@pytest.fixture
def train(capsys, tmp_path, monkeypatch):
    from torchrig_runtime.train import main

    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_bytes(STORY.encode())
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def run(*arguments, code=0):
        assert main([*SMALL, *map(str, arguments)]) == code
        output = capsys.readouterr()
        return json.loads(output.out) if output.out else output.err

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_a_stopped_and_resumed_run_matches_an_unbroken_one(train, monkeypatch):
    from torchrig_runtime.trainer import Trainer

    unbroken = train("story.txt", "--steps", 3)["losses"]
    assert unbroken[-1] < unbroken[0]
    step = Trainer.step
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", lambda *arguments: signal.raise_signal(signal.SIGTERM) or step(*arguments))
        assert train("story.txt", "--steps", 3, "--checkpoint", "runs/a.pt", "--resume", code=130)["step"] == 1
    assert "add --resume" in train("story.txt", "--checkpoint", "runs/a.pt", code=2)
    assert "holds the low tier" in train("--checkpoint", "runs/a.pt", "--resume", "--tier", "mid", code=2)
    resumed = train("story.txt", "--steps", 3, "--checkpoint", "runs/a.pt", "--resume")
    assert resumed["losses"] == pytest.approx(unbroken[1:], rel=1e-5)
    assert os.listdir("runs") == ["a.pt"]


def test_two_ranks_train_as_one_process_does(train):
    alone = train("--steps", 2)["losses"]
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={_port()}",
    ]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "installer")}
    if sys.platform != "linux":
        pytest.skip("torchrun's store needs libuv, which the Windows builds lack")
    command = [sys.executable, *launch, "-m", "torchrig_runtime.train", *SMALL, "--steps", "2"]
    output = subprocess.check_output(command, env=environment | {"GLOO_SOCKET_IFNAME": "lo"}, timeout=300)
    assert json.loads(output)["losses"] == pytest.approx(alone, rel=1e-4)


def _port():
    import socket

    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_passes_add_up_to_the_whole_batch():
    import torch

    from torchrig_runtime import detect
    from torchrig_runtime.smoke.checks import SHAPE, learnable_rows
    from torchrig_runtime.trainer import Trainer

    def moments(rows_per_pass):
        torch.manual_seed(0)
        trainer = Trainer(SHAPE, detect("cpu"), rows_per_pass)
        trainer.step(learnable_rows())
        return [state["exp_avg"] for state in trainer.optimizer.state.values()]

    torch.testing.assert_close(moments(3), moments(4), atol=1e-7, rtol=1e-3)


def test_a_file_saved_on_windows_is_the_same_text(tmp_path):
    from torchrig_runtime import text

    (tmp_path / "story.txt").write_bytes(STORY.replace("\n", "\r\n").encode("utf-8-sig"))
    assert bytes(text.read(tmp_path / "story.txt").tolist()) == STORY.encode()


@pytest.mark.parametrize(
    ("content", "arguments", "words"),
    [
        (b"", ["absent.txt"], "cannot read"),
        (b"\n \n", ["bad"], "is empty"),
        (STORY.encode("utf-16"), ["bad"], "not UTF-8"),
        (STORY.encode("cp1252"), ["bad"], "not UTF-8"),
        (b"PK half a file", ["--checkpoint", "bad", "--resume"], "is damaged"),
        (b"", ["--checkpoint", "bad/run.pt"], "cannot write"),
        (b"", ["--checkpoint", "."], "is a folder"),
        (b"", ["--device", "gpu"], "is not a device"),
        (b"", ["--device", "cuda:99"], "GPU"),
        (b"", ["--compile"], "no CUDA or ROCm device"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(train, tmp_path, content, arguments, words):
    (tmp_path / "bad").write_bytes(content)
    assert words in train(*arguments, code=2)
    assert (tmp_path / "bad").read_bytes() == content
