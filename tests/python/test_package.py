"""The package against the known profiles, and against the command line."""

import _thread
import inspect
import json
import os
import subprocess
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import refrain

NUMERIC = Path(__file__).parents[1] / "data" / "numeric"


def cli(*arguments):
    if "REFRAIN_CLI" not in os.environ:
        pytest.skip("REFRAIN_CLI does not name the command line.")
    done = subprocess.run(
        [os.environ["REFRAIN_CLI"], *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def pump():
    """An hourly flow with a daily cycle and a fault from row 1500, beside a pressure and some text."""
    random = np.random.default_rng(1)
    flow = np.sin(np.arange(2400) * 2 * np.pi / 24) + 0.05 * random.normal(size=2400)
    flow[1500:1512] = 2 + 0.3 * random.normal(size=12)
    flow[40] = np.nan
    times = pd.date_range("2024-03-01", periods=2400, freq="h", tz="Europe/Oslo")
    return pd.DataFrame({"site": "a", "flow": flow, 'pressure, "bar"': random.normal(size=2400)}, index=times)


@pytest.mark.parametrize("case", json.loads((NUMERIC / "cases.json").read_text()), ids=lambda case: case["name"])
def test_known_profiles(case):
    against = np.loadtxt(NUMERIC / case["input_b"]) if case["input_b"] else None
    found = refrain.profile(np.loadtxt(NUMERIC / case["input"]), case["window"], against=against)
    expected = pd.read_csv(NUMERIC / case["expected"])
    np.testing.assert_allclose(found.distance, expected["distance"], atol=1e-5, rtol=0)
    np.testing.assert_array_equal(found.index < 0, expected["index"] < 0)


def test_any_layout_gives_the_same_profile():
    values = np.random.default_rng(2).integers(0, 100, 300)
    wanted = refrain.profile(values.astype(float), 20).distance
    frozen = values.astype(float)
    frozen.flags.writeable = False
    forms = [values, list(values), values.astype(">f4"), np.repeat(frozen, 2)[::2], frozen[::-1].copy()[::-1], frozen]
    for form in [*forms, pd.Series(values, dtype="Int64"), pd.DataFrame({"v": values}), values[:, None]]:
        np.testing.assert_allclose(refrain.profile(form, np.int32(20), precision="ultra").distance, wanted, atol=1e-9)
    for gappy in (np.ma.masked_equal(values, values[0]), pd.Series([pd.NA, *values[1:]], dtype="Int64")):
        assert refrain.profile(gappy, 20).index[0] == -1


def test_doubles_are_not_copied():
    values = pd.Series(np.random.default_rng(3).normal(size=20_000))
    tracemalloc.start()
    found = refrain.profile(values, 64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 4 and not found.distance.flags.owndata


def test_every_kind_is_a_dataframe(pump):
    nearest = refrain.profile(pump, "1 day")
    frame = nearest.to_dataframe()
    assert nearest.window == refrain.profile(pump, pd.Timedelta(days=1)).window == 24
    assert frame.index.equals(pump.index[:-23]) and frame["neighbour_time"].iloc[0] == pump.index[nearest.index[0]]
    assert pd.isna(frame["neighbour_time"].iloc[40])
    two = refrain.profile(pump, 24, kind="k-nearest", neighbours=2)
    np.testing.assert_allclose(two.distance[:, 0], nearest.distance, atol=1e-5)
    assert list(two.to_dataframe()["rank"][:3]) == [1, 2, 1]
    assert list(refrain.profile(pump, 24, kind="sum").to_dataframe()) == ["sum"]
    summary = refrain.profile(pump, 24, kind="summary", grid=(3, 4))
    assert summary.distance.shape == (3, 4) and summary.to_dataframe().loc[(2, 1), "distance"] == summary.distance[2, 1]
    assert not refrain.profile(pump, 24, precision="single").exact


def test_analyze_agrees_with_the_command_line(pump, tmp_path):
    pump.to_csv(tmp_path / "pump.csv")
    wanted = json.loads(cli("analyze", tmp_path / "pump.csv", "--json").stdout)
    found = refrain.analyze(pump)
    assert [each.positions for each in found.motifs] == [each["positions"] for each in wanted["motifs"]]
    assert [each["position"] for each in found.anomalies] == [each["position"] for each in wanted["anomalies"]]
    assert [int(each) for each in found.regimes] == wanted["regimes"]
    first = found.anomalies[0]
    assert abs(first.position - 1500) < 12 and first.confident and first.time == pump.index[first.position]
    assert found.to_dataframe().query("list == 'anomalies'")["time"].iloc[0] == first.time


def test_anomalies_have_a_score_for_every_row_and_column(pump, tmp_path):
    pump.to_csv(tmp_path / "pump.csv")
    cli("anomalies", tmp_path / "pump.csv", "--all-columns", "--scores", tmp_path / "scores.csv")
    wanted = pd.read_csv(tmp_path / "scores.csv")
    found = refrain.anomalies(pump, all_columns=True)
    np.testing.assert_allclose(found.scores, wanted["score"], rtol=1e-6)
    assert list(found.column_scores) == ["flow", 'pressure, "bar"']
    for name, scores in found.column_scores.items():
        np.testing.assert_allclose(scores, wanted[f"score_{name}"], rtol=1e-6)
    assert np.nanmax(found.scores[1500:1512]) >= found.threshold and refrain.motifs(pump).scores is None


def test_only_a_given_top_cuts_confident_anomalies():
    values = np.sin(np.arange(6000) * 2 * np.pi / 50) + 0.05 * np.random.default_rng(4).normal(size=6000)
    values[207::413] += 30
    found = refrain.anomalies(values)
    assert len(found) == 15 and [(each.kind, each.count) for each in found.kinds] == [("K1", 15)]
    assert len(refrain.anomalies(values, top=10)) == 10


def test_every_analysis_is_a_documented_function(pump):
    flow = pump["flow"].fillna(0)[1000:1700]
    needs = {
        "similar": {"like": (0, 24)},
        "shared": {"with_": [flow[100:]]},
        "compare": {"normal": slice(0, 200)},
        "forecast": {"steps": 20},
        **{name: {"kept": [(5, 9, "x")]} for name in ["events", "counts", "notes"]},
    }
    for name in refrain._core.analyses():
        function = getattr(refrain, name)
        assert all(f"{argument}:" in function.__doc__ for argument in inspect.signature(function).parameters)
        found = function(pump[1000:1700] if name == "channels" else flow, **needs.get(name, {}))
        assert len(found.to_dataframe()) > 0 or name in ("regimes", "quality", "missing"), name
    assert (Path(refrain.__file__).parent / "_analyses.pyi").read_text().count("\ndef ") == len(
        refrain._core.analyses()
    )


def test_settings_reach_the_engine(pump):
    assert refrain.anomalies(pump.drop(columns="site").to_numpy(), all_columns=True)[0].columns[0] == 0
    assert all(abs(each.position - 1500) > 12 for each in refrain.anomalies(pump, normal=(1400, 1600), top=5))
    similar = refrain.similar(pump, like=range(48, 72), top=4)
    assert [each.position % 24 for each in similar] == [0] * 4 and len(
        similar.curves["Distance to the pattern"]
    ) == 2377
    assert refrain.quality(pump.drop(pump.index[100:110]), column="flow").to_dataframe()["position"].tolist() == [
        40,
        99,
    ]


@pytest.mark.parametrize("index", ["zoned", "local", "elapsed", "none"])
def test_a_saved_project_opens_with_its_results(pump, tmp_path, index):
    local = pump.index.tz_convert(None)
    indices = {"zoned": pump.index, "local": local, "elapsed": local - local[0], "none": pd.RangeIndex(len(pump))}
    data = pump.set_axis(indices[index])
    found = refrain.analyze(data)
    found.save(tmp_path / "a.refrain")
    report = cli("report", tmp_path / "a.refrain")
    assert "changed" not in report.stderr and f"<td>{found.anomalies[0].position}<td>" in report.stdout
    refrain.profile(data, 24, column='pressure, "bar"', against=data[:500]).save(tmp_path / "b.refrain")
    assert "against a second series" in cli("report", tmp_path / "b.refrain").stdout


def test_a_save_replaces_no_data(tmp_path, pump):
    pump.to_csv(tmp_path / "pump")
    before = (tmp_path / "pump").read_bytes()
    with pytest.raises(refrain.InputError, match="not a project"):
        refrain.profile(pump, 24).save(tmp_path / "pump")
    assert (tmp_path / "pump").read_bytes() == before


def test_changed_values_are_not_saved_with_the_old_profile(tmp_path):
    values = np.random.default_rng(4).normal(size=200)
    found = refrain.profile(values, 10)
    values[0] = 7
    with pytest.raises(refrain.InputError, match="changed"):
        found.save(tmp_path / "a.refrain")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda v: refrain.profile(v, 2), ValueError, "window"),
        (lambda v: refrain.profile(v, 10.5), TypeError, "integer"),
        (lambda v: refrain.profile(v, "1 day"), ValueError, "no times"),
        (lambda v: refrain.profile([], 5), ValueError, "no numbers"),
        (lambda v: refrain.profile(v * 1j, 5), TypeError, "real"),
        (lambda v: refrain.profile(["a"] * 9, 5), TypeError, "real"),
        (lambda v: refrain.profile(v.reshape(4, 5, 5), 3), ValueError, "dimensions"),
        (lambda v: refrain.profile(v, 5, device="tpu"), ValueError, "device"),
        (lambda v: refrain.profile(v, 5, precision="half"), ValueError, "precision"),
        (lambda v: refrain.anomalies(v, normal=(50, 500)), ValueError, "500"),
        (lambda v: refrain.anomalies(v, top="many"), TypeError, "top"),
        (lambda v: refrain.discords(v, by="colour"), ValueError, "colour"),
        (lambda v: refrain.analyze(v, column="flow"), ValueError, "flow"),
        (lambda v: refrain.analyze(pd.Series(v, pd.date_range("2024", periods=100)[::-1])), ValueError, "order"),
        (lambda v: refrain.analyze(v).save("/no/such/folder/a.refrain"), ValueError, "folder"),
    ],
)
def test_bad_input_names_its_cause(call, error, words):
    with pytest.raises(error, match=words):
        call(np.random.default_rng(5).normal(size=100))


@pytest.mark.parametrize("run", [lambda values, **more: refrain.profile(values, 100, **more), refrain.analyze])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_work(run):
    started = threading.Event()
    fractions = []

    def note(fraction):
        fractions.append(fraction)
        started.set()

    threading.Thread(target=lambda: started.wait() and _thread.interrupt_main(), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        run(np.random.default_rng(6).normal(size=2_000_000), device="cpu", progress=note)
    assert 0 <= max(fractions) < 1


def test_progress_is_shown_when_asked_for(capsys):
    refrain.profile(np.arange(100.0) ** 2, 10)
    assert capsys.readouterr().err == ""
    refrain.profile(np.arange(100.0) ** 2, 10, progress=True)
    assert "100%" in capsys.readouterr().err
