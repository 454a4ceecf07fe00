"""Each forgery is made with the real key, and is exposed by the audit, the monitor or the wronged client."""

import msgspec
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace
from sqlalchemy import delete, update

from referee.audit.audit import audit
from referee.client import connect
from referee.client.proofs import Proofs
from referee.client.testing import boosted, doctoring, local_server, lying, only, start_match
from referee.demo.forgery import framed, relinked
from referee.host.signatures import header_frame
from referee.protocol import canonical, proofs
from referee.protocol.battle import Result
from referee.protocol.receipts import RoundReceipt
from referee.protocol.session import Hello
from referee.protocol.signatures import Purpose, public_hex, sign
from referee.record.battles import VerifyMode
from referee.record.disputes import REDACTED, DisputeChain, Redacted, Signed
from referee.record.entries import Kind, read_entry, read_header
from referee.record.logged import UnopenedMatch
from referee.record.seats import LoggedKey
from rules.api import Act, seed_from_number
from rules.match.intents import Autoplay, Emote, Freeze, InfoReady
from rules.state.phases import Phase
from sim.battle import run
from sim.start import expand
from storage import tables
from storage.logs import Record
from storage.matches import new_match_id
from tests.referee.audit.operator import monitored, published, remove_from_public_log, remove_match, rewrite
from tests.referee.record.helpers import answer, bundle_of, command, edited, seq_of
from tools.alterations import disputed_match
from tools.recording import Recorder, Recording, player_id

CHEAT = {1: only(lambda start: start.round == 1, doctoring(boosted))}


@pytest.fixture
def played(recorder):
    return Recording(recorder, nonces=True).rounds(2).seal()


@pytest.fixture
def log(recorder, played):
    return bundle_of(recorder, played.id).log


@pytest.fixture
def saved(tmp_path):
    def save(value):
        path = tmp_path / f"saved{len(list(tmp_path.iterdir()))}"
        path.write_bytes(value.encode() if isinstance(value, str) else msgspec.json.encode(value))
        return path

    return save


@pytest.fixture
def audited(recorder, saved, tmp_path):
    """The stored match and its export must be judged alike."""

    def report(match, *options, receipts=None, status=1):
        published(recorder)
        command("export", match, "-o", tmp_path / "out.match", "--force", home=recorder.home)
        options = (
            "--key",
            recorder.keyring.public,
            *options,
            *(["--receipt", saved(receipts)] if receipts else []),
        )
        stored, exported = answer(
            "audit", match, tmp_path / "out.match", *options, home=recorder.home, status=status
        )
        assert exported | {"file": None} == stored
        return stored

    return report


def cause(report, check):
    return next(each["message"] for each in report["findings"] if each["check"] == check)


def with_record(log, seq, kind, entry):
    return [
        *log[:seq],
        Record(log[0].match, seq, log[seq].at, kind, canonical.encode(entry), b""),
        *log[seq:],
    ]


def without_signatures(log, seat):
    """Of that seat's intents and reports."""
    for record in log:
        if record.kind == Kind.REPORT and read_entry(record).seat == seat:
            log = edited(
                log, record.seq, lambda each: replace(each, report=replace(each.report, signature=None))
            )
    return [each for each in log if each.kind != Kind.SIGNED or read_entry(each).seat != seat]


def test_an_honest_match_is_proven_in_every_part(recorder, played, audited, saved):
    checkpoint = saved(published(recorder).note)
    Recording(recorder).rounds(0).seal()
    options = "--checkpoint", checkpoint, "--expect-pack", "bundled"
    report = audited(played.id, *options, receipts=played.proofs[0].receipts, status=0)
    assert [each.failures for each in played.proofs] == [[], []]
    assert report["pack"] == {"hash": recorder.content.pack_hash, "bundled": True, "expected": True}
    assert report["seed"] == {"nonces": [0, 1], "leftOut": []}
    assert [each["key"] for each in report["signed"]] == [each.public_key for each in played.proofs]
    assert all(each["signed"] == each["intents"] >= 4 for each in report["signed"])
    assert report["receiptsAgreeing"] == len(played.proofs[0].receipts) > 3
    assert (report["publicLog"]["included"], report["checkpointChecked"]) == (True, True)
    assert [seat["name"] for seat in report["seats"]] == ["Ada", "Bo"]
    shown = command(
        "audit", played.id, *options, "--receipt", saved(played.proofs[0].receipts), home=recorder.home
    )
    assert "drawn with Ada, Bo" in shown.stdout
    assert "operator's word" not in shown.stdout


def test_without_keys_it_is_all_the_operators_word(recorder, audited):
    match = Recording(recorder, keys=False, cheats=CHEAT).rounds(1).seal().id
    report = audited(match, status=0)
    assert [each["signed"] for each in report["signed"]] == [0, 0]
    assert [each["proven"] for each in report["accusations"]] == [False]
    lines = command("audit", match, home=recorder.home).stdout.splitlines()
    assert [line.split()[0] for line in lines if "operator's word" in line] == [
        "seed",
        "intents",
        "intents",
        "log",
        "caught",
    ]


def test_an_honest_player_cannot_be_framed(recorder, played, log, audited):
    own = read_entry(log[seq_of(log, Kind.REPORT, lambda entry: entry.seat == 0)]).report.signature
    rewrite(recorder, framed(log, 0, recorder.keyring, own))
    report = audited(played.id)
    assert "the seat did not sign this report" in cause(report, "signature")
    assert [each["proven"] for each in report["accusations"]] == [False]

    rewrite(recorder, framed(log, 0, recorder.keyring))
    assert [each["proven"] for each in audited(played.id, status=0)["accusations"]] == [False]
    assert "signs another history" in cause(audited(played.id, receipts=played.proofs[0].receipts), "receipt")


def test_a_client_cannot_be_framed_by_a_cut_that_only_it_was_told(recorder, audited):
    """`b.end` is the server's word, and the client truthfully signs the battle as cut there."""

    def cut_short(claim, start):
        if not isinstance(claim, Result):
            return claim
        stopped = run(recorder.kernel.engine, expand(start.state), 90)
        return replace(claim, tick=90, digest=f"{stopped.checkpoints[-1].digest:016x}", result=stopped.result)

    match = Recording(recorder, cheats={1: lying(cut_short)}).rounds(1).seal().id
    assert {each["proven"] for each in audited(match, status=0)["accusations"]} == {False}


def test_an_acknowledged_intent_cannot_be_swapped(recorder, audited):
    played = Recording(recorder).play(lambda match: match.phase is Phase.PREP)
    sent, other = list(recorder.content.pack.emotes)[:2]
    played.apply(Act(0, Emote(sent)))
    log = bundle_of(recorder, played.rounds(1).seal().id).log
    seq = seq_of(log, Kind.INPUT, lambda entry: getattr(entry, "intent", None) == Emote(sent))
    swapped = edited(log, seq, lambda act: replace(act, intent=Emote(other)))
    rewrite(recorder, relinked(swapped, recorder.keyring))
    assert "one was changed, added or dropped" in cause(audited(played.id), "signature")

    rewrite(recorder, relinked(without_signatures(swapped, 0), recorder.keyring))
    assert [each["signed"] > 0 for each in audited(played.id, status=0)["signed"]] == [False, True]
    assert "signs another history" in cause(audited(played.id, receipts=played.proofs[0].receipts), "receipt")


def test_a_move_cannot_pass_for_autoplays(recorder, played, log, audited):
    seq = seq_of(log, Kind.STATE, lambda state: state.phase == Phase.PREP) + 1
    twice = with_record(
        with_record(log, seq, Kind.INPUT, Act(0, Freeze())), seq, Kind.INPUT, Act(0, Freeze())
    )
    rewrite(recorder, relinked(twice, recorder.keyring))
    assert "had not asked for autoplay" in cause(audited(played.id), "signature")


def test_a_picked_seed_is_exposed(recorder, played, log, audited):
    rewrite(
        recorder,
        relinked(edited(log, 1, lambda each: replace(each, seed=seed_from_number(7))), recorder.keyring),
    )
    assert "not the one that the match committed to" in cause(audited(played.id), "rules")

    picked = Recording(recorder, nonces=False, seed=7).rounds(1).seal()
    assert audited(picked.id, status=0)["seed"]["nonces"] == []
    assert "could have been picked" in command("audit", picked.id, home=recorder.home).stdout
    assert "had no part in the seed" in " ".join(picked.proofs[0].notices)


def test_a_picked_seed_cannot_hide_behind_another_revision(recorder, audited, monkeypatch):
    recorder.content = replace(recorder.content, release=replace(recorder.content.release, rules="99"))
    with monkeypatch.context() as patch:
        patch.setattr("referee.record.logged.joint_seed", lambda *_: seed_from_number(7))
        match = Recording(recorder, nonces=True).rounds(1).seal().id
    shown = command("audit", match, home=recorder.home, status=3).stdout
    assert "that the match was played on it is the operator's word" in shown and "fair if" not in shown

    header, opening, ada, bo, state, *rest = bundle_of(recorder, match).log
    rewrite(recorder, relinked([header, opening, bo, state, ada, *rest], recorder.keyring))
    assert audited(match, status=3)["seed"] == {"nonces": [1], "leftOut": [0]}


def test_a_friend_cannot_choose_their_nonce_last(recorder, played, log, audited):
    """The friend has seen the honest nonce, and the operator gives them a new commitment."""
    friend, nonce = played.proofs[1], "ab" * 32
    header = read_header(log)
    chosen = replace(header.seats[1], nonce_commitment=proofs.nonce_commitment(friend.public_key, nonce))
    forged = edited(log, 0, lambda _: replace(header, seats=(header.seats[0], chosen)))
    head = proofs.next_head(bytes(32), played.id, 0, 0, "header", forged[0].body).hex()
    signature = sign(
        Ed25519PrivateKey.from_private_bytes(bytes.fromhex(friend.key)), Purpose.HEADER, [played.id, head]
    )
    seq = seq_of(log, Kind.NONCE, lambda entry: entry.seat == 1)
    forged = edited(forged, seq, lambda entry: replace(entry, nonce=nonce, signature=signature.value))
    rewrite(recorder, relinked(forged, recorder.keyring))
    (finding,) = [each for each in audited(played.id)["findings"] if each["check"] == "signature"]
    assert (finding["seat"], "for another header" in finding["message"]) == (0, True)


def test_an_easier_pack_is_named(tmp_path, kernel, bundled):
    economy = replace(bundled.match.economy, income=tuple(each + 5 for each in bundled.match.economy.income))
    easier = replace(bundled, match=replace(bundled.match, economy=economy))
    with Recorder(tmp_path, kernel, pack=easier) as recorder:
        match = Recording(recorder).rounds(1).seal().id
    assert "NOT the bundled pack" in command("audit", match, home=tmp_path).stdout
    for expected in ("bundled", "data", "0" * 64):
        (report,) = answer("audit", match, "--expect-pack", expected, home=tmp_path, status=1)
        assert recorder.content.pack_hash in cause(report, "pack")
    command("audit", match, "--expect-pack", recorder.content.pack_hash.upper(), home=tmp_path)


def test_a_deleted_match_is_missed(recorder, played, saved):
    checkpoint, (_, seen) = saved(published(recorder).note), monitored(recorder)
    with recorder.database.write() as connection:
        remove_match(connection, played.id)
    (report,) = answer("audit", "--all", home=recorder.home, status=1)
    assert "was deleted" in cause(report, "format")

    with recorder.database.write() as connection:
        remove_from_public_log(connection, tables.log_entries.c.match == played.id)
    assert "rolled back" in monitored(recorder, seen)[0].problem
    assert (
        "rolled back"
        in command("audit", "--all", "--checkpoint", checkpoint, home=recorder.home, status=1).stderr
    )
    (report,) = answer("audit", "--receipt", saved(played.proofs[0].receipts), home=recorder.home, status=1)
    assert "was deleted" in cause(report, "receipt")


def test_a_deleted_ruling_is_missed(recorder, audited, saved):
    match = disputed_match(recorder, rounds=1)
    checkpoint, (watched, seen) = saved(published(recorder).note), monitored(recorder)
    with recorder.database.write() as connection:
        connection.execute(delete(tables.dispute_records).where(tables.dispute_records.c.seq == 2))
        connection.execute(update(tables.disputes).values(status="upheld"))
    assert "a ruling that was deleted" in cause(audited(match), "log")

    with recorder.database.write() as connection:
        remove_from_public_log(connection, tables.log_entries.c.position == watched.size - 1)
    Recording(recorder).rounds(0).seal()
    assert "forked or rolled back" in cause(audited(match, "--checkpoint", checkpoint), "log")
    assert "forked" in monitored(recorder, seen)[0].problem


def test_a_forked_history_contradicts_the_public_log_or_its_monitor(recorder, played, log, audited, saved):
    checkpoint, (_, seen) = saved(published(recorder).note), monitored(recorder)
    fork = relinked(
        [*log[:20], *(replace(each, at=each.at + 1) for each in log[20:21]), *log[21:]], recorder.keyring
    )
    rewrite(recorder, fork, in_public_log=False)
    assert "a seal that this log lacks" in cause(audited(played.id), "log")
    rewrite(recorder, fork)
    assert "forked" in monitored(recorder, seen)[0].problem
    rounds = [each for each in played.proofs[1].receipts if isinstance(each, RoundReceipt)]
    report = audited(played.id, "--checkpoint", checkpoint, receipts=rounds)
    assert "forked" in cause(report, "log")
    assert "signs another history" in cause(report, "receipt")


def test_a_rolled_back_match_contradicts_a_round_receipt(recorder, played, log, audited):
    end = seq_of(log, Kind.STATE, lambda state: state.round == 2)
    rewrite(recorder, relinked([*log[: end + 1], log[-1]], recorder.keyring))
    audited(played.id, status=0)
    latest = [each for each in played.proofs[0].receipts if isinstance(each, RoundReceipt)][-1]
    assert "was rolled back" in cause(audited(played.id, receipts=latest), "receipt")


def forged_signature(log, seat, private):
    """Of the false report that `framed` makes."""
    entry = read_entry(log[seq_of(log, Kind.REPORT, lambda each: each.failed)])
    start = read_entry(log[seq_of(log, Kind.BATTLE, lambda each: each.battle_id == entry.report.battle_id)])
    release = read_header(log).release
    kernel = proofs.KernelHashes(release.module, release.layout)
    return sign(
        private, Purpose.REPORT, proofs.report_statement(seat, start.state, kernel, entry.report)
    ).value


def test_a_replaced_key_proves_nothing(recorder, audited):
    played, private = Recording(recorder).rounds(1).seal(), Ed25519PrivateKey.generate()
    log = without_signatures(bundle_of(recorder, played.id).log, 0)
    log = relinked(log)
    log = framed(log, 0, recorder.keyring, forged_signature(framed(log, 0, recorder.keyring), 0, private))
    rewrite(
        recorder,
        relinked(with_record(log, 3, Kind.KEY, LoggedKey(seat=0, key=public_hex(private))), recorder.keyring),
    )
    assert [each["proven"] for each in audited(played.id, status=0)["accusations"]] == [False]

    header = read_header(log)
    seats = replace(header.seats[0], key=public_hex(private)), header.seats[1]
    rewrite(recorder, relinked(edited(log, 0, lambda _: replace(header, seats=seats)), recorder.keyring))
    report = audited(played.id, receipts=played.proofs[0].receipts)
    assert "the header is not the one that the player was shown" in cause(report, "receipt")
    assert [each["proven"] for each in report["accusations"]] == [False]


def test_a_new_key_is_the_players_once_an_earlier_one_endorsed_it(recorder, audited):
    played, private = Recording(recorder).rounds(1).seal(), Ed25519PrivateKey.generate()
    log, key = relinked(without_signatures(bundle_of(recorder, played.id).log, 0)), public_hex(private)
    log = framed(log, 0, recorder.keyring, forged_signature(framed(log, 0, recorder.keyring), 0, private))
    for endorser, proven in ((played.proofs[0], True), (played.proofs[1], False)):
        entry = LoggedKey(seat=0, key=key, endorsement=endorser.endorse(player_id(0), key))
        rewrite(recorder, relinked(with_record(log, 3, Kind.KEY, entry), recorder.keyring))
        assert [each["proven"] for each in audited(played.id, status=0)["accusations"]] == [proven]


def test_a_ruling_cannot_be_reversed_under_cover_of_a_redaction(recorder, resources):
    bundle = bundle_of(recorder, disputed_match(recorder, rounds=1))
    chain = DisputeChain(bundle.match, bundle.disputes)
    (_, before), (_, head) = chain.ruling_heads()
    last, ruling = bundle.disputes[-1], replace(chain.cases[0].rulings[-1].ruling, decision="upheld")
    entry = canonical.encode(Redacted(head=head.hex(), ruling=ruling))
    signature = recorder.keyring.sign(Purpose.DISPUTE, [bundle.match, before, last.at, REDACTED, entry])
    last = replace(last, kind=REDACTED, body=canonical.encode(Signed(entry=entry, signature=signature)))
    report = audit(replace(bundle, disputes=[*bundle.disputes[:-1], last]), resources)
    assert "replaced by a redacted one" in report.findings[0].message


def begin_another(recorder, played, hello):
    setup = replace(played.logged.match.setup, match_id=new_match_id(played.started))
    unopened = UnopenedMatch.begin(
        recorder.content,
        setup,
        seed_from_number(2),
        {player_id(0): hello},
        room="again",
        verify=VerifyMode.REPLAY,
        started=played.started,
    )
    return header_frame(unopened.journal, recorder.keyring)


async def test_a_client_notices_another_key_in_its_seat(kernel, monkeypatch):
    begin = UnopenedMatch.begin

    def with_own_keys(content, setup, secret, hellos, **rest):
        return begin(
            content, setup, secret, dict.fromkeys(hellos, Hello(public_key=Proofs().public_key)), **rest
        )

    monkeypatch.setattr(UnopenedMatch, "begin", with_own_keys)
    async with local_server(kernel) as server, connect(server.ws_url, "Ada") as client:
        await start_match([client])
        assert "a key for you that is not this device's" in client.proofs.failures[0]


@pytest.mark.parametrize("source", ["battle", "match"])
def test_a_signed_lie_cannot_be_moved(recorder, audited, source):
    """The seat did sign a false report, but elsewhere."""
    cheat = {1: only(lambda start: start.round == 2, doctoring(boosted))}
    played = Recording(recorder, cheats=cheat).rounds(2).seal()
    log = bundle_of(recorder, played.id).log
    lie = read_entry(log[seq_of(log, Kind.REPORT, lambda entry: entry.failed)])
    if source == "match":
        played = Recording(recorder).rounds(1).seal()
        other, key = bundle_of(recorder, played.id).log, read_header(log).seats[1].key
        log = relinked(with_record(without_signatures(other, 1), 3, Kind.KEY, LoggedKey(seat=1, key=key)))
    log = framed(log, 1, recorder.keyring)
    seq = seq_of(log, Kind.REPORT, lambda entry: entry.failed)
    moved = edited(
        log, seq, lambda entry: replace(entry, report=replace(lie.report, battle_id=entry.report.battle_id))
    )
    rewrite(recorder, relinked(moved, recorder.keyring))
    report = audited(played.id)
    assert "made for another battle" in cause(report, "signature")
    assert report["accusations"][0]["proven"] is False


def test_a_match_restarted_for_a_better_seed_is_exposed(recorder, saved):
    dropped = Recording(recorder, nonces=True).play(lambda _: True)
    client = dropped.proofs[0]
    assert monitored(recorder)[0].unsealed == [dropped.id]
    client.hear(begin_another(recorder, dropped, client.greeting(Hello())))
    assert f"dropped match {dropped.id} once it knew its seed" in client.failures[0]
    with recorder.database.write() as connection:
        remove_match(connection, dropped.id)
        remove_from_public_log(connection, tables.log_entries.c.match == dropped.id)
    (report,) = answer("audit", "--receipt", saved(client.receipts[0]), home=recorder.home, status=1)
    assert "was deleted" in cause(report, "receipt")


def test_a_cheat_cannot_disown_a_lie_that_it_signed(recorder, audited, saved):
    played = Recording(recorder, cheats=CHEAT).rounds(1).seal()
    report = audited(played.id, receipts=played.proofs[1].receipts, status=0)
    assert [(each["seat"], each["proven"]) for each in report["accusations"]] == [(1, True)]
    shown = command(
        "audit", played.id, "--receipt", saved(played.proofs[0].receipts), home=recorder.home
    ).stdout
    assert "they signed the false report" in shown
    assert "only each player can confirm that the key above is theirs" in shown
    assert "NOT this release's" not in shown


def test_a_cheat_cannot_frame_an_honest_operator(recorder, audited, monkeypatch):
    signed_report = Proofs.signed_report
    monkeypatch.setattr(
        Proofs, "signed_report", lambda *given: replace(signed_report(*given), signature="ab" * 64)
    )
    monkeypatch.setattr("referee.client.proofs.intent_body", lambda *_: b"another intent")
    played = Recording(recorder, cheats=CHEAT).rounds(1).seal()
    report = audited(played.id, status=0)
    assert ([each["proven"] for each in report["accusations"]], report["signed"][1]["signed"]) == ([False], 0)

    genuine = played.proofs[1].receipts[1]
    statement = replace(genuine.statement, head="00" * 32)
    self_signed = sign(Ed25519PrivateKey.generate(), Purpose.ROUND, statement)
    for signature in (genuine.signature, self_signed):
        report = audited(played.id, receipts=RoundReceipt(statement=statement, signature=signature), status=3)
        assert (report["findings"], "proves nothing" in report["unconfirmed"][0]["message"]) == ([], True)


@pytest.mark.parametrize("hidden", [0, 1])
def test_an_intent_cannot_be_hidden_in_the_hash_that_a_new_device_trusts(recorder, resources, hidden):
    """The operator shows the hash after rid 2 as that after rid 1, so the next signature spans rid 2."""
    played = Recording(recorder, ("Ada",))
    for _ in range(2):
        played.apply(Act(0, InfoReady(ready=False)))
    followed = played.proofs[0]._match
    followed.since, followed.since_hash = 2 - hidden, followed.running.hex()
    played.apply(Act(0, Autoplay(on=False)))
    (seat,) = audit(bundle_of(recorder, played.seal().id), resources).signed
    assert (seat.intents, seat.signed) == (3, 1 - hidden)
