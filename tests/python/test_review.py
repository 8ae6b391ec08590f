"""`Report.review`, on data that is in no file."""

import html
import io
import json
import urllib.request

import numpy as np
import oddnote
import pandas as pd
import pytest
import soundfile

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(review, path, body=None, query=""):
    address = review.address.replace("/?", f"/{path}?{query}")
    posted = None if body is None else json.dumps(body).encode()
    with OPENER.open(urllib.request.Request(address, posted, {"Content-Type": "application/json"})) as answer:
        return answer.read()


def test_verdicts_from_the_page_reach_the_cleaned_frame_and_a_later_save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    frame = pd.DataFrame(
        {
            "id": [f"row-{letter}" for letter in "abcd"],
            "label": "calm",
            "f": [1.0, 2, 4, 8],
            "g": [3.0, 1, 9, 2],
        }
    )
    report = oddnote.scan(frame)
    with report.review(folder=tmp_path / "first") as review:
        assert opened == [review.address] and report.review(open=False) is review
        assert f'src="{html.escape(review.address)}"' in review._repr_html_()
        state = json.loads(ask(review, "state"))
        assert not state["rescan"]["possible"]
        ask(review, "verdicts", [{"row": 1, "verdict": "drop"}], f"report={state['report']}&")
    with pytest.raises(OSError, match="refused"):
        ask(review, "state")
    assert report.export()["id"].tolist() == ["row-a", "row-c", "row-d"]
    report.save(tmp_path / "second")
    assert pd.read_csv(tmp_path / "second/verdicts.csv")["id"].tolist() == ["row-b"]


def test_sound_in_memory_plays(tmp_path):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 8000)
    wav = io.BytesIO()
    soundfile.write(wav, samples, 8000, format="WAV")
    with oddnote.scan([wav.getvalue()]).review(folder=tmp_path, open=False) as review:
        served, _ = soundfile.read(io.BytesIO(ask(review, "items/0/sound")))
    np.testing.assert_allclose(served, samples, atol=1e-4)
