import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from torchrig.base import paths
from torchrig.base.errors import InputError
from torchrig.base.settings import Settings
from torchrig.thresholds import store
from torchrig.thresholds.judge import judge

CARD = {"backend": "cuda", "arch": "sm_86", "name": "Test Card", "processors": 28, "memory_gb": 11.8}
DESCRIBED = {"hardware": CARD, "versions": {"torch": "2.10"}}


def measured(*samples, **changes):
    usual = {"metric": "matmul", "workload": "4096 bfloat16", "unit": "TFLOP/s", "better": "higher"}
    return {**usual, "samples": list(samples), **changes}


def records_of(*measurements):
    return store.from_runs([measurements], DESCRIBED)


@pytest.mark.parametrize(
    ("better", "value", "status", "limit"),
    [("higher", 81, "pass", 80), ("higher", 79, "fail", 80), ("lower", 119, "pass", 120), ("lower", 121, "fail", 120)],
)
def test_the_limit_follows_from_the_samples_and_the_margin(better, value, status, limit):
    verdict = judge(measured(value, better=better), CARD, records_of(measured(99, 100, 140, better=better)))
    assert (verdict.status, verdict.reference, verdict.limit) == (status, 100, limit)
    assert verdict.line() == f"matmul {value} TFLOP/s (reference 100, limit {limit}): {status}"


@pytest.mark.parametrize("change", [{"name": "Other"}, {"arch": "sm_89"}, {"processors": 14}, {"memory_gb": 7.8}])
def test_a_record_does_not_judge_other_hardware(change):
    verdict = judge(measured(1), CARD | change, records_of(measured(99, 100, 101)))
    assert (verdict.status, verdict.limit) == ("not measured", None)


def test_a_pasted_no_break_space_does_not_keep_a_record_from_applying():
    records = records_of(measured(99, 100, 101, workload="4096\xa0bfloat16"))
    assert judge(measured(1), CARD, records).status == "fail"


def test_a_record_does_not_judge_another_workload_but_does_the_same_card_with_ecc():
    records = records_of(measured(99, 100, 101))
    assert judge(measured(1, workload="8192 bfloat16"), CARD, records).status == "not measured"
    assert judge(measured(0), CARD | {"memory_gb": 11.2}, records).status == "fail"


@given(st.lists(st.floats(60, 100), min_size=1, max_size=5), st.sampled_from(["higher", "lower"]))
def test_the_runs_behind_a_record_pass_it(levels, better):
    runs = [[measured(level, level, level, better=better)] for level in levels]
    records = store.from_runs(runs, DESCRIBED)
    assert {judge(run[0], CARD, records).status for run in runs} == {"pass"}


def test_saving_replaces_the_same_workload_and_keeps_the_rest(tmp_path):
    store.save(records_of(measured(1, 2, 3), measured(4, 5, 6, metric="copy")), tmp_path)
    file = store.save(records_of(measured(7, 8, 9)), tmp_path)
    file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert {record.metric: record.reference for record in store.read(tmp_path)} == {"copy": 5, "matmul": 8}
    assert store.read(file)[0].versions == {"torch": "2.10"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"samples": []}, "at least 3 measurements"),
        ({"samples": ...}, "samples`: is missing"),
        ({"samples": [1, 2, "nan"]}, "samples"),
        ({"samples": [0, 0, 0]}, "greater than 0"),
        ({"limit": 12}, "unknown key `limit`"),
        ({"margin": 20}, "margin"),
        ({"versions": {}}, "versions"),
        ({"hardware": ...}, "hardware"),
        ({"date": "soon"}, "date"),
    ],
)
def test_a_threshold_that_was_not_measured_does_not_load(tmp_path, change, words):
    record = records_of(measured(1, 2, 3))[0].model_dump(mode="json") | change
    content = {"format": 1, "records": [{key: value for key, value in record.items() if value is not ...}]}
    (tmp_path / "site.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")
    with pytest.raises(InputError, match=rf"site\.yaml:\d+: .*{words}"):
        store.load(Settings(thresholds=str(tmp_path)))


def test_a_mistyped_location_is_not_taken_for_an_empty_one(tmp_path):
    with pytest.raises(InputError, match="no thresholds at"):
        store.load(Settings(thresholds=str(tmp_path / "absent")))


def test_an_empty_file_can_be_written_to_but_not_judged_by(tmp_path):
    (tmp_path / "site.yaml").touch()
    with pytest.raises(InputError, match="is empty"):
        store.load(Settings(thresholds=str(tmp_path)))
    assert len(store.read(store.save(records_of(measured(1, 2, 3)), tmp_path / "site.yaml"))) == 1


def test_a_site_record_outranks_a_shipped_one():
    shipped = store.load(Settings())[0]
    halved = measured(*[shipped.reference / 2] * 3, metric=shipped.metric, workload=shipped.workload, unit=shipped.unit)
    described = shipped.model_dump()
    assert judge(halved, described["hardware"], store.load(Settings())).status == "fail"
    store.save(store.from_runs([[halved]], described), paths.home() / "thresholds")
    assert judge(halved, described["hardware"], store.load(Settings())).status == "pass"
