import pytest

from support.patient import Patient


@pytest.fixture
def patient(tmp_path):
    return Patient(tmp_path / "venv")
