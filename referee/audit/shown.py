"""What one player was shown in one round, gathered while the match is replayed."""

from typing import NamedTuple

from referee.record.entries import Kind
from rules.api import Match, Step, private_view, shop_names
from rules.match.views import Phase
from storage.logs import Record

FIGHTING = (Phase.COMBAT, Phase.UNITE, Phase.FINAL_ASSAULT, Phase.HIDDEN_CORE)
MOST_ROLLS = 200

Value = int | str


class Fact(NamedTuple):
    """A page shows some things in several ways, or at several moments. A claim of any of them is true."""

    value: Value
    also: tuple[Value, ...] = ()

    def then(self, later: "Fact") -> "Fact":
        return Fact(later.value, (self.value, *self.also, *later.also))

    def confirms(self, claim: Value) -> bool:
        return _folded(claim) in map(_folded, (self.value, *self.also))


Facts = dict[str, Fact]


class ShownRound:
    """A `Watcher`. Only what a state record has confirmed becomes a fact of the settlement.

    "Before" lasts from the player's last moment of prep to the end of the fighting. "After" lasts from
    then until the next prep begins, and so takes in the next round's income.
    """

    def __init__(self, seat: int, round: int) -> None:
        self.rolls: list[Fact] = []
        self.before: Facts = {}
        self._after: Facts = {}
        self._in_prep: Facts = {}
        self._earned: Fact | None = None
        self._seat = seat
        self._round = round
        self._over = False

    @property
    def settlement(self) -> Facts:
        if not self._after or self._earned is None:
            return {}
        after = self._after | {"pendingFunds": self._after["pendingFunds"].then(self._earned)}
        facts = {f"{name}Before": fact for name, fact in self.before.items()}
        return facts | {f"{name}After": fact for name, fact in after.items()}

    def __call__(self, record: Record, match: Match, step: Step) -> None:
        is_state = record.kind == Kind.STATE
        if self._over or match.round < self._round or not (is_state or step.touched):
            return
        fighting = match.round == self._round and match.phase in FIGHTING
        alive = match.player(self._seat).alive
        if is_state and fighting and alive:
            self.before = self.before or _followed_by(self._in_prep, self._holdings(match))
        elif is_state and self.before and not fighting:
            holdings = self._holdings(match)
            self._earned = self._earned or holdings["pendingFunds"]
            self._after = _followed_by(self._after, holdings)
            self._over = match.phase is Phase.PREP
        elif match.round == self._round and alive and not (fighting or self.before):
            self._in_prep = self._holdings(match)
            self._note_roll(match)

    def _holdings(self, match: Match) -> Facts:
        view, team = private_view(match, self._seat), match.team_life
        lives = () if team is None else (match.lives()[self._seat], team)
        return {
            "lp": Fact(view.lp, lives),
            "funds": Fact(view.funds),
            "pendingFunds": Fact(view.pending_funds),
        }

    def _note_roll(self, match: Match) -> None:
        ids = ", ".join(slot.id for slot in private_view(match, self._seat).shop.slots if slot)
        if ids and len(self.rolls) < MOST_ROLLS and not (self.rolls and self.rolls[-1].value == ids):
            self.rolls.append(Fact(ids, (", ".join(shop_names(match, self._seat)),)))


def _followed_by(earlier: Facts, later: Facts) -> Facts:
    return {name: earlier[name].then(fact) if name in earlier else fact for name, fact in later.items()}


def _folded(value: Value) -> str:
    return "".join(str(value).split()).casefold()
