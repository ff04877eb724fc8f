import pytest

from skillgraph.output.picture import engine

# Answers with its process id, and fails or hangs when it is told to.
STAND_IN = """import json, os, sys, time
for line in sys.stdin:
    assert json.loads(line) != "fail"
    time.sleep(600 * (json.loads(line) == "hang"))
    print(json.dumps(str(os.getpid())), flush=True)
"""


@pytest.mark.parametrize("fault", ["fail", "hang"])
def test_one_process_draws_mermaid_until_it_fails(monkeypatch, request, fault):
    monkeypatch.setattr(engine, "_MERMAID", STAND_IN)
    engine._mermaid_process.cache_clear()
    request.addfinalizer(engine._mermaid_process.cache_clear)
    first = engine.run_mermaid("a\nb")
    assert first and engine.run_mermaid("中") == first
    with monkeypatch.context() as patch:
        patch.setattr(engine, "_SECONDS", 0.2)
        assert engine.run_mermaid(fault) is None
    assert engine.run_mermaid("a") not in (None, first)


def test_a_mermaid_diagram_does_not_depend_on_those_before_it():
    pytest.importorskip("mmdr")
    first = engine.run_mermaid("graph TD\nA-->中文")
    assert "中文" in first
    assert engine.run_mermaid("sequenceDiagram\nA->>B: hi") != first
    assert engine.run_mermaid("graph TD\nA-->中文") == first
