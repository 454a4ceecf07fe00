"""Each player takes a band, which sets their life points and gives them an effect for the match."""

from rules.match import turns
from rules.pack.roster import Band
from rules.refusal import Code, require
from rules.state.game import Game
from rules.state.match import BandDraft
from rules.state.phases import Phase
from rules.state.player import Player


def current(game: Game) -> BandDraft:
    assert game.state.band_draft is not None
    return game.state.band_draft


def begin(game: Game) -> None:
    game.enter(Phase.BAND_DRAFT)
    for player in game.state.players:
        player.ready = False
    game.state.band_draft = BandDraft(turns.draw_order(game))
    turns.start_turn(game, current(game), game.timers.band_turn)


def _allowed(game: Game) -> list[str]:
    return [
        key
        for key, band in game.pack.bands.items()
        if not (band.coop_only if game.is_solo else band.solo_only)
    ]


def free_bands(game: Game) -> list[str]:
    """A pack with fewer bands than players lets them be shared."""
    allowed, taken = _allowed(game), {player.band for player in game.state.players}
    return [key for key in allowed if key not in taken] or allowed


def offered_bands(game: Game) -> list[str]:
    """Without those whose whole bonus is for bonds that this mode switches off."""
    free, off = free_bands(game), game.mode.inactive_bonds

    def is_useless(band: Band) -> bool:
        for_those = [any(bond in use.params.values() for bond in band.bonds) for use in band.effects]
        for_those += [grant.tag in band.bonds for grant in band.grants]
        return (
            bool(band.bonds)
            and all(bond in off for bond in band.bonds)
            and all(for_those)
            and not band.keeps_funds
        )

    return [key for key in free if not is_useless(game.pack.bands[key])] or free


def pick(game: Game, player: Player, key: str) -> None:
    draft = current(game)
    turns.require_turn(draft, player)
    require(key in _allowed(game), Code.BAD_TARGET, "this mode has no such band")
    require(key in free_bands(game), Code.TAKEN, "a teammate has taken that band")
    player.band, player.life = key, game.pack.bands[key].life
    draft.turn += 1
    turns.start_turn(game, draft, game.timers.band_turn)


def skips_left(game: Game, seat: int) -> int:
    """None for the last in the order, who has nobody to pass to."""
    draft = current(game)
    return 0 if seat == draft.order[-1] else game.limits.band_skips - draft.skips_used.get(seat, 0)


def skip(game: Game, player: Player) -> None:
    draft = current(game)
    turns.require_turn(draft, player)
    behind = draft.order[draft.turn + 1 :]
    require(behind, Code.LIMIT, "there is nobody left to pass to")
    require(skips_left(game, player.seat), Code.LIMIT, "you have no skip left")
    humans = sum(not game.setup.seats[seat].is_bot for seat in behind)
    passed = humans if game.setup.bots_last and humans else len(behind)
    draft.order.insert(draft.turn + passed, draft.order.pop(draft.turn))
    draft.skips_used[player.seat] = draft.skips_used.get(player.seat, 0) + 1
    turns.start_turn(game, draft, game.timers.band_turn)


def focus(game: Game, player: Player, key: str | None) -> None:
    if key is None:
        current(game).focus.pop(player.seat, None)
        return
    require(key in _allowed(game), Code.BAD_TARGET, "this mode has no such band")
    current(game).focus[player.seat] = key


def _fallback(game: Game, wanted: str | None) -> str:
    free = free_bands(game)
    return next((key for key in (wanted, game.pack.match.default_band) if key and key in free), free[0])


def time_out(game: Game) -> None:
    draft = current(game)
    assert draft.picker is not None
    pick(game, game.state.players[draft.picker], _fallback(game, draft.focus.get(draft.picker)))


def drop_out(game: Game, player: Player) -> None:
    if turns.drop_out(game, current(game), player, game.timers.band_turn):
        player.band = _fallback(game, None)


def is_over(game: Game) -> bool:
    return current(game).picker is None
