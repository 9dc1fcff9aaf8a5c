"""Something else is loaded first."""

import os
import subprocess

import pytest

from support.patient import Patient, codes, install, plant, torch_files

pytestmark = pytest.mark.heavy  # Each case starts Python several times.
posix = pytest.mark.skipif(os.name == "nt", reason="POSIX programs and libraries")


def test_r29_user_site_packages_hide_an_images(tmp_path):
    patient = Patient(tmp_path / "venv", user_site=True)
    variables = {"PYTHONUSERBASE": str(tmp_path / "local")}
    ask = [patient.python, "-c", "import site; print(site.USER_SITE)"]
    user_site = tmp_path / subprocess.check_output(ask, env=os.environ | variables, encoding="utf-8").strip()
    install(user_site, "huggingface_hub", "1.16.0")
    # An image's packages come after the user's, as those behind a .pth file in the user's folder do.
    install(tmp_path / "image", "huggingface_hub", "0.36.0")
    install(tmp_path / "image", "transformers", "4.57.0", requires=["huggingface-hub<1.0"])
    plant(user_site, {"image.pth": str(tmp_path / "image")})
    findings = patient.examine(variables=variables, checks=["user-site", "dependencies"])
    assert codes(findings) == ["user-site-shadows", "dependency-version"]
    assert "PYTHONNOUSERSITE" in findings[0].hint
    assert f"huggingface_hub is loaded from {user_site}" in findings[0].evidence


def test_a_torch_that_lives_in_user_site_may_bring_its_own_numpy(tmp_path):
    patient = Patient(tmp_path / "venv", user_site=True)
    variables = {"PYTHONUSERBASE": str(tmp_path / "local")}
    user_site = patient.case(variables=variables).environment.user_site
    install(user_site, "torch", "2.7.0", torch_files("2.7.0"))
    for folder in (user_site, tmp_path / "system"):
        install(folder, "numpy", "1.26.4")
    plant(user_site, {"system.pth": str(tmp_path / "system")})
    assert patient.examine(variables=variables, checks=["user-site"]) == []


def test_pythonpath_hides_a_dependency_of_torch(patient, tmp_path):
    patient.torch(requires=["typing-extensions>=4.10"])
    for folder in (patient.site, tmp_path / "other"):
        plant(folder, {"typing_extensions.py": ""})
    (finding,) = patient.examine(variables={"PYTHONPATH": tmp_path / "other"}, checks=["python-path"])
    assert finding.message.startswith("typing_extensions on PYTHONPATH")


def test_pythonpath_hides_torch_and_the_cure_keeps_the_other_entries(patient, tmp_path):
    patient.torch()
    install(tmp_path / "other", "torch", "2.1.0", torch_files("2.1.0"))
    path = os.pathsep.join(map(str, (tmp_path / "mine", tmp_path / "other")))
    (finding,) = patient.examine(variables={"PYTHONPATH": path})
    assert (finding.code, finding.severity) == ("pythonpath-shadows", "error")
    assert "mine" in finding.hint
    assert "other" not in finding.hint.replace(str(tmp_path), "")


def test_a_site_module_that_brings_torch_by_pythonpath_hides_nothing(patient, tmp_path):
    install(tmp_path / "module", "torch", "2.7.0", torch_files("2.7.0"))
    assert patient.examine(variables={"PYTHONPATH": tmp_path / "module"}) == []


def test_pythonpath_for_another_python(patient, tmp_path):
    patient.torch()
    install(tmp_path / "python3.6/site-packages", "six", "1.0")
    assert codes(patient.examine(variables={"PYTHONPATH": tmp_path / "python3.6/site-packages"})) == [
        "pythonpath-shadows"
    ]


def test_a_script_named_torch(patient, tmp_path):
    patient.torch()
    plant(tmp_path, {"torch.py": ""})
    assert codes(patient.examine()) == ["folder-shadows"]


@posix
def test_a_second_python_before_the_activated_one(patient, tmp_path):
    patient.torch()
    other = Patient(tmp_path / "other").python.parent
    activated = {"VIRTUAL_ENV": patient.folder}
    assert patient.examine(variables=activated | {"PATH": f"{patient.python.parent}:{other}"}) == []
    assert patient.examine(variables={"PATH": other}) == []
    (finding,) = patient.examine(variables=activated | {"PATH": f"{other}:{patient.python.parent}"})
    assert (finding.code, finding.severity) == ("second-python", "warning")
    assert str(other) in finding.evidence


@posix
def test_r28_a_toolkit_on_the_library_path_is_named(patient, tmp_path):
    patient.torch(files={"nvidia/nvjitlink/lib/libnvJitLink.so.12": ""})
    toolkit = plant(tmp_path / "cuda-12.1", {"libnvJitLink.so.12": ""})
    own, mpi = patient.site / "nvidia/nvjitlink/lib", plant(tmp_path / "mpi", {"libmpi.so": ""})
    (finding,) = patient.examine(variables={"LD_LIBRARY_PATH": f"{toolkit}:{mpi}"})
    assert finding.code == "library-shadowed"
    assert str(toolkit) in finding.message
    assert finding.hint == f"`export LD_LIBRARY_PATH={mpi}`"
    assert patient.examine(variables={"LD_LIBRARY_PATH": f"{own}:{toolkit}"}) == []


@posix
def test_an_entry_with_no_library_of_the_wheels_is_found_by_trying_without_it(patient):
    patient.torch(then="import os\nassert '/old' not in os.environ['LD_LIBRARY_PATH']")
    (finding,) = patient.examine(variables={"LD_LIBRARY_PATH": "/mpi:/old:/fabric"})
    assert (finding.code, finding.hint) == ("library-shadowed", "`export LD_LIBRARY_PATH=/mpi:/fabric`")
