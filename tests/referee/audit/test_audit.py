"""Most forgeries here are made with the real key, so only the replay itself can expose them."""

import pytest
import wasmtime
from msgspec import to_builtins
from msgspec.structs import replace
from sqlalchemy import text

from referee.audit.audit import audit
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.client.testing import boosted, doctoring, lying, only
from referee.demo.forgery import relinked
from referee.protocol.battle import Result, VerdictKind
from referee.protocol.receipts import SealKind
from referee.record.battles import Fault, VerifyMode
from referee.record.entries import Kind, read_entry
from rules.effects.registry import Registry
from rules.match.inputs import Act, BossOutcome
from rules.match.intents import Buy, Leave
from rules.match.match import Match
from rules.match.results import result_view
from rules.state.phases import Phase
from sim.start import compress, expand
from storage.blobs import blob_hash
from storage.writes import CloseRoom
from tests.referee.record.helpers import bundle_of, edited, seq_of
from tools.alterations import Sweep
from tools.recording import Recorder, Recording

IN_ROUND_2 = only(lambda start: start.round == 2, doctoring(boosted))


@pytest.fixture(scope="module")
def stage(tmp_path_factory, kernel, bundled):
    with Recorder(tmp_path_factory.mktemp("home"), kernel, pack=bundled) as opened:
        yield opened


@pytest.fixture(scope="module")
def short(stage):
    return bundle_of(stage, Recording(stage, cheats={1: IN_ROUND_2}).rounds(2).seal().id)


@pytest.fixture(scope="module")
def whole(stage):
    """A solo match on the easiest setting, which reaches its leader in round 9."""
    return bundle_of(stage, Recording(stage, ("Ada",)).play().seal().id)


@pytest.fixture
def first_fault(resources):
    def find(bundle, log, trust=None):
        report = audit(replace(bundle, log=log), resources, trust)
        assert not report.ok
        return report.findings[0].check, report.findings[0].seq

    return find


def test_a_caught_cheat_is_no_fault_of_the_record(stage, short, resources):
    report = audit(short, resources)
    assert report.ok
    assert report.key == stage.keyring.public
    assert [(each.seat, each.round) for each in report.accusations] == [(1, 2)]
    assert report.accusations[0].evidence
    assert set(report.verdicts) == {"verified", "mismatch"}
    done = report.coverage
    assert done.inputs == done.inputs_replayed > 10
    assert done.battles == done.starts_rebuilt == done.battles_rerun >= 4


@pytest.mark.parametrize("verify", VerifyMode)
def test_a_whole_honest_match_holds(recorder, resources, verify):
    played = Recording(recorder, ("Ada", "Bo", "Cy"), verify=verify).play().seal()
    bundle = bundle_of(recorder, played.id)
    report = audit(bundle, resources)
    assert report.findings == []
    assert set(report.verdicts) == {"verified" if verify is VerifyMode.REPLAY else "bounded"}
    assert seq_of(bundle.log, Kind.OUTCOME, lambda entry: isinstance(entry, BossOutcome))


def test_rules_that_part_from_an_older_log_anywhere_leave_it_incomplete(whole, resources, monkeypatch):
    true_digest, battles = Match.digest, audit(whole, resources).coverage.battles
    monkeypatch.setattr("referee.record.version.rules_version", lambda: "99")
    for phase in (Phase.BRIEFING, Phase.COMBAT, Phase.SETTLE, Phase.FINAL_ASSAULT):
        monkeypatch.setattr(
            Match, "digest", lambda self, at=phase: b"" if self.phase is at else true_digest(self)
        )
        report = audit(whole, resources)
        assert (report.outcome, report.ok, report.findings) == ("incomplete", False, [])
        assert report.coverage.battles_rerun == battles
        assert report.coverage.inputs_replayed < report.coverage.inputs


def test_a_missing_effect_package_is_named(short, resources, monkeypatch):
    monkeypatch.setattr("rules.match.match.installed_registry", Registry)
    report = audit(short, resources)
    assert report.outcome == "incomplete"
    assert "no effect handler has the key" in report.unconfirmed[0].message


def test_a_later_release_may_add_keys_to_the_result(whole, resources, monkeypatch):
    def with_more(match):
        result = to_builtins(result_view(match))
        return result | {"weather": "fine", "players": [row | {"medals": 2} for row in result["players"]]}

    monkeypatch.setattr("referee.audit.ending.result_view", with_more)
    assert audit(whole, resources).outcome == "verified"


def test_a_bound_that_was_broken_is_borne_out(recorder, resources):
    played = (
        Recording(recorder, cheats={0: lying(lambda claim, _: replace(claim, tick=claim.tick + 600))})
        .rounds(1)
        .seal()
    )
    report = audit(bundle_of(recorder, played.id), resources)
    assert report.ok
    assert report.accusations[0].bound == "clock"


def test_a_true_report_is_no_fault_however_early(stage, short, first_fault):
    seq = seq_of(short.log, Kind.REPORT, lambda entry: entry.seat == 0)
    early = Fault("clock", "too early")
    log = edited(short.log, seq, lambda entry: replace(entry, clock=0, failed=True, fault=early))
    seq = seq_of(log, Kind.VERDICT, lambda entry: entry.seat == 0)
    log = edited(log, seq, lambda entry: replace(entry, verdict=VerdictKind.OUT_OF_BOUNDS, bound="clock"))
    assert first_fault(short, relinked(log, stage.keyring)) == ("verdict", seq)


def test_a_match_that_everyone_leaves_mid_battle_holds(recorder, resources):
    played = Recording(recorder).play(lambda match: match.battles is not None)
    for seat in (0, 1):
        played.apply(Act(seat, Leave()))
    report = audit(bundle_of(recorder, played.seal().id), resources)
    assert (report.ok, report.reason) == (True, "abandoned")


def test_the_chain_names_the_first_record_out_of_place(short, first_fault):
    log = short.log
    assert first_fault(short, [*log[:9], replace(log[9], at=log[9].at + 1), *log[10:]]) == ("chain", 9)
    assert first_fault(short, log[:9] + log[10:]) == ("chain", 9)
    assert first_fault(short, log[:10] + log[9:]) == ("chain", 10)
    assert first_fault(short, [*log[:9], log[10], log[9], *log[11:]]) == ("chain", 9)
    assert first_fault(short, [replace(log[0], body=b"?"), *log[1:]]) == ("chain", 0)


def test_a_cut_tail_is_exposed_even_if_the_match_is_made_to_look_live(
    recorder, short, first_fault, resources
):
    assert first_fault(short, short.log[:-1]) == ("seal", len(short.log) - 1)
    live = Recording(recorder).rounds(1)
    assert audit(bundle_of(recorder, live.id), resources).ok
    recorder.store([CloseRoom(live.logged.journal.header.room)])
    assert [each.check for each in audit(bundle_of(recorder, live.id), resources).findings] == ["seal"]


def test_naming_other_rules_hides_nothing_from_the_seal(short, resources):
    log = edited(short.log, 0, lambda header: replace(header, release=replace(header.release, rules="old")))
    buy = seq_of(log, Kind.INPUT, lambda entry: isinstance(getattr(entry, "intent", None), Buy))
    report = audit(replace(short, log=relinked(log[:buy] + log[buy + 1 :])), resources)
    assert ("seal", len(log) - 2) in [(each.check, each.seq) for each in report.findings]


def test_a_resigned_history_fails_a_pin_and_a_receipt(stage, recorder, short, first_fault, resources):
    forged = replace(short, log=relinked(short.log, recorder.keyring))
    pin, receipt = Trust(keys={stage.keyring.public}), Trust(receipts=(read_entry(short.log[-1]),))
    assert audit(short, resources, pin).pinned
    assert audit(short, resources, receipt).ok
    assert "never published" in audit(forged, resources).findings[0].message
    published = replace(forged, index=replace(forged.index, keys=[recorder.keyring.public]))
    assert first_fault(published, forged.log, pin) == ("key", len(short.log) - 1)
    assert first_fault(published, forged.log, receipt) == ("receipt", None)


def one_more_kill(outcome):
    counters = replace(outcome.result.counters, killed=outcome.result.counters.killed + 1)
    return replace(outcome, result=replace(outcome.result, counters=counters))


def other_seed(start):
    record = bytearray(expand(start.state))
    record[8] ^= 1
    return replace(start, state=compress(bytes(record)))


FORGERIES = {
    "seed": (Kind.OPENING, lambda _: True, lambda e: replace(e, seed=bytes(32)), "rules"),
    "purchase": (Kind.INPUT, lambda e: isinstance(e, Act), lambda e: replace(e, intent=Buy(0)), "rules"),
    "digest": (Kind.STATE, lambda e: e.round == 2, lambda e: replace(e, digest=bytes(16)), "rules"),
    "start": (Kind.BATTLE, lambda _: True, other_seed, "battle"),
    "outcome": (Kind.OUTCOME, lambda _: True, one_more_kill, "battle"),
    "framing": (Kind.VERDICT, lambda _: True, lambda e: replace(e, verdict=VerdictKind.MISMATCH), "verdict"),
    "bound": (
        Kind.VERDICT,
        lambda _: True,
        lambda e: replace(e, verdict=VerdictKind.OUT_OF_BOUNDS),
        "verdict",
    ),
    "pardon": (
        Kind.VERDICT,
        lambda e: e.evidence,
        lambda e: replace(e, verdict=VerdictKind.VERIFIED),
        "verdict",
    ),
    "evidence": (
        Kind.VERDICT,
        lambda e: e.evidence,
        lambda e: replace(e, evidence=(replace(e.evidence[0], claimed=12345678),)),
        "verdict",
    ),
    "report": (
        Kind.REPORT,
        lambda _: True,
        lambda e: replace(e, report=replace(one_more_kill(e.report), signature=None)),
        "lie",
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_the_key_holder_cannot_forge_what_the_replay_derives(stage, short, first_fault, name):
    kind, where, change, check = FORGERIES[name]
    seq = seq_of(short.log, kind, where)
    assert first_fault(short, relinked(edited(short.log, seq, change), stage.keyring)) == (check, seq)


def test_an_auditor_with_another_compiler_is_just_as_strict(stage, short, kernel):
    elsewhere = AuditResources(lambda: kernel)
    elsewhere.kernel_files = "built by", "another compiler"
    report = audit(short, elsewhere)
    assert report.ok
    assert report.coverage.on_stored_kernel == report.coverage.starts_rebuilt == report.coverage.battles
    for name in ("purchase", "outcome", "evidence"):
        kind, where, change, check = FORGERIES[name]
        seq = seq_of(short.log, kind, where)
        forged = replace(short, log=relinked(edited(short.log, seq, change), stage.keyring))
        assert (check, seq) in [(each.check, each.seq) for each in audit(forged, elsewhere).findings]


def test_the_key_holder_cannot_forge_the_ending(stage, whole, first_fault):
    def reversed_ending(seal):
        other = SealKind.DEFEAT if seal.statement.ending is SealKind.VICTORY else SealKind.VICTORY
        return replace(seal, statement=replace(seal.statement, ending=other))

    last = len(whole.log) - 1
    assert first_fault(whole, relinked(edited(whole.log, last, reversed_ending), stage.keyring)) == (
        "rules",
        last,
    )


def test_the_key_holder_cannot_forge_the_result(stage, whole, first_fault):
    seq = seq_of(whole.log, Kind.RESULT)
    for change in ({"roundsPassed": 99}, {"players": [{}]}, {"players": []}):
        log = edited(whole.log, seq, lambda result, change=change: result | change)
        assert first_fault(whole, relinked(log, stage.keyring)) == ("rules", seq)


def test_a_foreign_kernel_that_never_returns_runs_out_of_fuel(stage, short, resources, monkeypatch):
    monkeypatch.setattr("sim.wasm.FUEL", 10**6)
    endless = '(func (export "begin") (param i32 i32) (result i32) (loop (br 0)) (i32.const 0))'
    module = bytes(wasmtime.wat2wasm(f"(module {endless})"))
    header = read_entry(short.log[0])
    release = replace(header.release, sim_id="foreign", module=blob_hash(module))
    log = edited(short.log, 0, lambda _: replace(header, release=release))
    for record in log:
        if record.kind == Kind.BATTLE:
            log = edited(log, record.seq, lambda start: replace(start, sim_id="foreign"))
    blobs = {name: short.blobs[name] for name in (header.pack, release.layout)} | {release.module: module}
    report = audit(replace(short, log=relinked(log, stage.keyring), blobs=blobs), resources)
    (finding,) = [each for each in report.findings if each.check == "battle"]
    assert "fuel" in finding.message


def test_a_boss_round_cannot_be_stopped_early(stage, whole, first_fault):
    seq = seq_of(whole.log, Kind.OUTCOME, lambda entry: isinstance(entry, BossOutcome))
    log = edited(whole.log, seq, lambda outcome: replace(outcome, tick=outcome.tick - 1))
    assert first_fault(whole, relinked(log, stage.keyring)) == ("battle", seq)


def test_a_lie_that_bounds_let_through_is_exposed(recorder, resources):
    def more_damage(claim, _):
        if not isinstance(claim, Result):
            return claim
        (player,) = claim.result.players
        return replace(
            claim, result=replace(claim.result, players=(replace(player, damage=player.damage + 1),))
        )

    cheat = only(lambda start: start.kind == "normal", lying(more_damage))
    played = Recording(recorder, verify=VerifyMode.BOUNDS, cheats={1: cheat}).rounds(1).seal()
    report = audit(bundle_of(recorder, played.id), resources)
    assert set(report.verdicts) == {"bounded"}
    assert {each.check for each in report.findings} == {"lie"}
    assert report.findings[0].seat == 1
    assert "players 0 damage: referee" in report.findings[0].message


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE verdicts SET verdict = 'mismatch'",
        "UPDATE verdicts SET player = 'player0'",
        "DELETE FROM verdicts",
        "UPDATE seats SET name = 'Eve'",
        "UPDATE matches SET ending = 'victory'",
        "DELETE FROM matches",
    ],
)
def test_the_search_tables_cannot_lie(recorder, resources, statement):
    match = Recording(recorder).rounds(1).seal().id
    with recorder.database.write() as connection:
        connection.execute(text(statement))
    assert [each.check for each in audit(bundle_of(recorder, match), resources).findings] == ["index"]


def test_seeded_alterations_are_reported_or_change_nothing(recorder, tmp_path):
    fates = [fate for _, fate in Sweep(recorder, tmp_path, seed=1).run(150)]
    assert "MISSED" not in fates
    assert fates.count("reported") > 120
