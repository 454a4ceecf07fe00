"""While battles run, a host moves its last public view on instead of building another."""

import pytest

from referee.host import views
from rules.api import public_view, public_view_after
from rules.state.phases import Phase
from tools.recording import Recorder, Recording


@pytest.mark.parametrize("pack", ["bundled", "official_pack"])
def test_a_view_that_was_moved_on_equals_a_fresh_one(request, tmp_path, kernel, monkeypatch, pack):
    phases = set()

    def compared(view, match, live):
        moved = public_view_after(view, match, live)
        assert moved == public_view(match, live)
        phases.add(match.phase)
        return moved

    monkeypatch.setattr(views, "public_view_after", compared)
    with Recorder(tmp_path, kernel, pack=request.getfixturevalue(pack)) as recorder:
        Recording(recorder, ("Ada", "Bo", "Cy"), seed=3, difficulty="NORMAL", keys=False).play()
    assert phases >= {Phase.COMBAT, Phase.UNITE, Phase.FINAL_ASSAULT}
