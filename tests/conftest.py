import signal

import pytest
from hypothesis import settings

from support.tool import Tool
from torchrig.base import hints

# A background job starts with Ctrl-C ignored, and would hand that down to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHRIG_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(hints, "repeated_options", {})


@pytest.fixture
def tool(tmp_path):
    return Tool(tmp_path / "home")


@pytest.fixture
def world(tmp_path):
    from support.world import World

    with World(tmp_path) as made:
        yield made
