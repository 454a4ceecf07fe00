"""Deltas add up to the whole views, by the documented rule, in the SDK and in the page's module."""

import json
import shutil
import subprocess
from random import Random

import msgspec
import pytest

from referee.host.events import Output
from referee.host.views import Views
from referee.protocol.base import type_of
from referee.protocol.catalogue import server_decoder
from referee.protocol.codec import Encoding, encode
from referee.protocol.deltas import Delta, WholeView, WholeViews
from referee.protocol.session import Hello
from referee.web.routes import STATIC
from rules.api import private_view, public_view
from rules.match.views import Difficulty, GameMode
from rules.simulate import Table, bot_setup

IN_NODE = """
import { readFileSync } from "node:fs";
import { deepStrictEqual } from "node:assert";
const { WholeViews } = await import(process.argv[1]);
const views = new WholeViews();
for (const [frame, whole] of JSON.parse(readFileSync(0))) deepStrictEqual(views.take(frame), whole);
"""


@pytest.fixture(scope="module")
def sent(bundled, kernel):
    """Each view or delta that seat 0 is sent, with the whole view then; or None where it reconnects."""
    table = Table(bundled, bot_setup(GameMode.COOP, Difficulty.NORMAL, 3), bytes(32), kernel.engine)
    rng, output, found, shown = Random(1), Output(), [], {}
    views = Views(table.match, output)
    views.attend("other", 1, Hello())
    for now, (_, step) in enumerate(table.steps()):
        views.changed(step.touched)
        if now == 0 or rng.random() < 0.02:
            found.append(None)
            output.take()
            views.attend("me", 0, Hello(deltas=True))
        views.refresh(now)
        wholes = {"m.public": public_view(table.match), "m.private": private_view(table.match, 0)}
        for to, message in output.take().frames:
            assert not (isinstance(message, Delta) and "other" in to)
            if "me" in to and isinstance(message, Delta | WholeView):
                kind = message.of if isinstance(message, Delta) else type_of(message)
                shown[kind] = wholes[kind]
                found.append((message, wholes[kind]))
        assert shown == wholes, "a change was not sent"
    return found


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
