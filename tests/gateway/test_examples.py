import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/frontends.md").read_text()


@pytest.fixture
def run(live, ada, upstream, monkeypatch):
    monkeypatch.setenv("TOKEN", ada.token)

    def run(language, *command):
        example = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[-1]
        subprocess.run([*command, example.replace("http://127.0.0.1:8000", live)], check=True, timeout=120)

    return run


def test_the_examples_in_the_docs_work(run, ada, upstream):
    run("sh", "sh", "-ec")
    run("python", sys.executable, "-c")
    assert "my oven shows Celsius" in upstream.completions[0].body["messages"][0]["content"]
