"""What a player chooses before a match: skills, modules, potential, training, stand-ins and custom slots."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Literal

import msgspec

from rules.pack.roster import Fighter
from rules.pack.schema import Pack
from rules.refusal import Code, RefusedError
from sim.model import Model


class EnvelopeKind(StrEnum):
    """The kinds of file that a loadout is exported as."""

    LOADOUT = "stronghold.loadout"
    OWNERSHIP = "stronghold.ownership"
    CUSTOM = "stronghold.diy"


class Entry(Model, frozen=True, kw_only=True):
    skill: int = 0
    module: int | Literal["none"] = 0


class Growth(Model, frozen=True, kw_only=True):
    """Unset means the highest."""

    potential: int | None = None  # from 1
    training: int | None = None  # from 0


class Pick(Entry, frozen=True, kw_only=True):
    candidate: str


class Loadout(Model, frozen=True, kw_only=True):
    entries: dict[str, Entry] = {}  # by operator
    ops: dict[str, Growth] = {}  # by operator or candidate
    not_owned: tuple[str, ...] = ()
    picks: dict[str, Pick] = {}  # by custom slot

    def __post_init__(self) -> None:
        # As it is read, so that repeats are never worked through, logged or sent back.
        msgspec.structs.force_setattr(self, "not_owned", tuple(dict.fromkeys(self.not_owned)))


def in_key_order(loadout: Loadout) -> Loadout:
    """A log does not keep the order in which a client sent keys, so the state's digest must not show it."""
    return msgspec.json.decode(msgspec.json.encode(loadout, order="deterministic"), type=Loadout)


def check_loadout(pack: Pack, loadout: Loadout) -> None:
    for _, key, cause in loadout_problems(pack, loadout):
        raise RefusedError(Code.BAD_TARGET, problem_text(pack, key, cause))


def problem_text(pack: Pack, key: str, cause: str) -> str:
    """For a player, who knows the pack's operators by name. A key that it lacks is all there is to show."""
    fighter = pack.operators.get(key) or pack.candidates.get(key)
    if fighter:
        return cause if fighter.name in cause else f"{fighter.name}: {cause}"
    return cause if key in pack.custom_slots else f"{key[:80]}: {cause}"


def loadout_problems(pack: Pack, loadout: Loadout) -> Iterator[tuple[str, str, str]]:
    """Each fault as (the loadout's field, the key in it, the cause)."""
    for key, entry in loadout.entries.items():
        operator = pack.operators.get(key)
        cause = _entry_problem(operator, entry) if operator and not operator.hidden else "no such operator"
        if cause:
            yield "entries", key, cause
    for key, growth in loadout.ops.items():
        if cause := _growth_problem(pack, key, growth):
            yield "ops", key, cause
    for key in loadout.not_owned:
        if key not in pack.operators or pack.operators[key].stand_in is None:
            yield "not_owned", key, "no such operator with a stand-in"
    picked: set[str] = set()
    for key, pick in loadout.picks.items():
        if cause := _pick_problem(pack, key, pick, picked):
            yield "picks", key, cause
        else:
            picked.add(pick.candidate)


def _entry_problem(fighter: Fighter, entry: Entry) -> str | None:
    if not 0 <= entry.skill < len(fighter.skills):
        return f"{fighter.name} has no such skill"
    if entry.module != "none" and not 0 <= entry.module < max(len(fighter.modules), 1):
        return f"{fighter.name} has no such module"
    return None


def _growth_problem(pack: Pack, key: str, growth: Growth) -> str | None:
    if key not in pack.operators and key not in pack.candidates:
        return "no such operator"
    if growth.potential is not None and not 1 <= growth.potential <= len(pack.potentials):
        return f"potential runs from 1 to {len(pack.potentials)}"
    if growth.training is not None and not 0 <= growth.training < len(pack.trainings):
        return f"training runs from 0 to {len(pack.trainings) - 1}"
    return None


def _pick_problem(pack: Pack, slot: str, pick: Pick, picked: set[str]) -> str | None:
    candidate = pack.candidates.get(pick.candidate)
    if slot not in pack.custom_slots:
        return "no such custom slot"
    if candidate is None:
        return "that operator cannot fill a custom slot"
    if pick.candidate in picked:
        return f"{candidate.name} already fills another slot"
    if candidate.prototype and (pick.skill, pick.module) != (0, 0):
        return "a prototype's skill and module are fixed"
    return _entry_problem(candidate, pick)
