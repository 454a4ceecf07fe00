"""Deltas add up to the whole views, by the documented rule, in the SDK and in the page's module."""

import json
import shutil
import subprocess
from random import Random

import msgspec
import pytest

from referee.host.events import Output
from referee.host.views import Views
from referee.protocol.catalogue import server_decoder
from referee.protocol.codec import Encoding, encode
from referee.protocol.deltas import Delta, WholeView, WholeViews
from referee.protocol.session import Hello
from referee.web.routes import STATIC
from rules.api import private_view, public_view
from tests.referee.protocol.played import played_steps

IN_NODE = """
import { readFileSync } from "node:fs";
import { deepStrictEqual } from "node:assert";
const { WholeViews } = await import(process.argv[1]);
const views = new WholeViews();
for (const [frame, whole] of JSON.parse(readFileSync(0))) deepStrictEqual(views.take(frame), whole);
"""


def views_sent(pack, seed):
    """Each view or delta that seat 0 is sent, with the whole view then, or None where it reconnects."""
    rng, output, views = Random(seed), Output(), None
    for now, (match, touched) in enumerate(played_steps(pack, seed)):
        if views is None:
            views = Views(match, output)
            views.attend("other", 1, Hello())
        views.changed(touched)
        if now == 0 or rng.random() < 0.02:
            yield None
            views.attend("me", 0, Hello(deltas=True))
        views.refresh(now, urgent=True)
        wholes = {"m.public": public_view(match), "m.private": private_view(match, 0)}
        for to, message in output.effects.frames:
            assert not (isinstance(message, Delta) and "other" in to)
            if "me" in to and isinstance(message, Delta | WholeView):
                yield message, wholes[getattr(message, "of", message.__struct_config__.tag)]
        output.effects.frames.clear()


@pytest.fixture(scope="module", params=[1, 2])
def sent(bundled, request):
    return list(views_sent(bundled, request.param))


@pytest.mark.parametrize("encoding", Encoding)
def test_deltas_add_up_to_the_whole_views_across_resumes(sent, encoding):
    decoder, whole_bytes, delta_bytes = server_decoder(), 0, 0
    for each in sent:
        if each is None:
            views = WholeViews()
            continue
        frame, whole = encode(each[0], encoding), encode(each[1], encoding)
        message = decoder.decode(frame).message
        if isinstance(message, Delta):
            message = views.apply(message)
            whole_bytes, delta_bytes = whole_bytes + len(whole), delta_bytes + len(frame)
        else:
            views.remember(message)
        assert message == decoder.decode(whole).message
    assert sent.count(None) > 2
    assert 0 < 2 * delta_bytes < whole_bytes


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_page_adds_them_up_too(sent):
    module = (STATIC / "client" / "deltas.js").as_uri()
    pairs = msgspec.json.encode([each for each in sent if each])
    subprocess.run(["node", "--input-type=module", "-e", IN_NODE, module], input=pairs, check=True)
    assert any(frame["t"] == "m.delta" for frame, _ in json.loads(pairs))
