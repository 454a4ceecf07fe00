"""What everyone in the room sees, spectators too. Nothing here hints at a draw to come."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rules.match import band_draft, boss, briefing, card_draft, combat, settlement, unite, views
from rules.match.match import Match
from rules.match.private_views import current_bond_views
from rules.match.views import Status
from rules.pack.settings import TickerKind
from rules.state.battles import Field, Live, ms_until
from rules.state.events import Ticker
from rules.state.game import Game
from rules.state.losses import TeamLoss
from rules.state.match import TurnOrder
from rules.state.phases import Phase
from rules.state.player import Player
from sim.result import Counters

NOTHING_LIVE = Live()


def public_view(match: Match, live: Live = NOTHING_LIVE) -> views.PublicView:
    game, state, opening = match.game, match.game.state, match.game.state.opening
    host, terms = game.host(), game.battles.boss if game.battles else None
    team_life, pool = _team_life_and_pool(game, live)
    return views.PublicView(
        match_id=game.setup.match_id,
        seed_commitment=game.seed_commitment,
        mode=game.setup.mode,
        difficulty=game.setup.difficulty,
        phase=state.phase,
        round=state.round,
        deadline=_deadline(game),
        paused=match.paused,
        untimed=game.untimed,
        host_id=game.player_id(host.seat) if host else None,
        revision=state.revision,
        stage_id=opening.stage,
        enemy_types=opening.types,
        boss_id=opening.leader,
        hidden_boss_id=opening.hidden_leader,
        boss_round=game.boss_round,
        hidden_round=game.boss_round + 1 if opening.hidden_leader else None,
        sp_round=card_draft.scheduled(game) is not None,
        drawn_disabled_bonds=state.drawn_bans,
        disabled_bonds=game.disabled_bonds,
        banned_operators=state.pool.banned,
        players=_player_views(match, team_life, live),
        fields=_field_views(game, live),
        vote=_vote_view(game),
        draft=_band_draft_view(game) if state.phase is Phase.BAND_DRAFT else None,
        sp=_card_draft_view(game) if state.phase is Phase.CARD_DRAFT else None,
        unite=_unite_view(game) if state.phase is Phase.UNITE else None,
        unite_result=_unite_result_view(game) if state.phase is Phase.SETTLE else None,
        team_lp=team_life,
        boss_hp=pool,
        overtime_at=state.battles_started_at + ms_until(terms.overtime_tick) if terms else None,
        team_loss=_team_loss(game, live),
    )


def public_view_after(view: views.PublicView, match: Match, live: Live) -> views.PublicView:
    """For when the match has taken no step since `view`, and only its battles have gone on."""
    game = match.game
    fields = tuple(
        [
            shown
            if (progress := _progress(game, field, live)) == shown.progress
            else replace(shown, progress=progress)
            for shown, field in zip(view.fields, game.battles.fields if game.battles else (), strict=True)
        ]
    )
    if view.phase is Phase.COMBAT:
        return replace(view, fields=fields)
    team_life, pool = _team_life_and_pool(game, live)
    players = view.players
    if team_life != view.team_lp or view.unite:
        players = _player_views(match, team_life, live)
    return replace(
        view,
        players=players,
        fields=fields,
        team_lp=team_life,
        boss_hp=pool,
        team_loss=_team_loss(game, live),
    )


def public_view_in_prep(
    view: views.PublicView, match: Match, seats: Iterable[int]
) -> views.PublicView | None:
    """After a step that touched these seats. None if more than their own entries may have changed."""
    game, state = match.game, match.game.state
    if not (view.phase is state.phase is Phase.PREP) or view.paused != match.paused or state.boss:
        return None
    if view.round != state.round or view.deadline != _deadline(game):
        return None
    for seat in seats:
        player, shown = state.players[seat], view.players[seat]
        if shown.connected != player.connected or not player.alive:
            return None
        was = shown.status is Status.READY, shown.autoplay, shown.lp, shown.shop_level, shown.bonds
        if was != (
            player.ready,
            player.autoplay,
            player.life,
            player.shop.level,
            current_bond_views(match, player),
        ):
            players = list(view.players)
            players[seat] = _player_view(match, player, player.life, NOTHING_LIVE)
            view = replace(view, players=tuple(players))
    return view


def _ids(game: Game, seats: list[int] | tuple[int, ...]) -> tuple[str, ...]:
    return tuple(map(game.player_id, seats))


def _deadline(game: Game) -> int:
    """Battles show their limit, never their end, which the referee knows in advance."""
    state = game.state
    if game.battles and game.awaits_outcomes:
        countdown = round(game.timers.boss_countdown * 1000)
        limit = countdown if game.battles.boss else ms_until(game.battles.fields[0].spec.time_limit)
        return state.battles_started_at + limit
    return 0 if game.untimed or game.battles else state.deadline or 0


def _counters(game: Game, field: Field, live: Live) -> Counters | None:
    result = game.state.results.get(field.battle_id)
    return result.counters if result else live.counters.get(field.battle_id)


def _all_counters(game: Game, live: Live) -> list[Counters]:
    fields = game.battles.fields if game.battles else ()
    return [each for field in fields if (each := _counters(game, field, live))]


def _team_life_and_pool(game: Game, live: Live) -> tuple[int | None, views.PoolView | None]:
    fight, battles = game.state.boss, game.battles
    if fight is None:
        return None, None
    if not (battles and battles.boss and game.awaits_outcomes):
        return fight.life, views.PoolView(hp=fight.pool_left, max=fight.pool)
    counters = _all_counters(game, live)
    return battles.boss.life_left(live.tick, counters), views.PoolView(
        hp=battles.boss.pool_left(counters), max=fight.pool
    )


def _team_loss(game: Game, live: Live) -> TeamLoss | None:
    terms = game.battles.boss if game.battles else None
    return terms.loss(live.tick, _all_counters(game, live)) if terms and game.awaits_outcomes else None


def _field_views(game: Game, live: Live) -> tuple[views.FieldView, ...]:
    return tuple([_field_view(game, field, live) for field in game.battles.fields]) if game.battles else ()


def _progress(game: Game, field: Field, live: Live) -> views.Progress:
    counters, spec = _counters(game, field, live), field.spec
    return views.Progress(
        killed=counters.killed if counters else 0,
        total=counters.total if counters else sum([spec.kits[spawn.kit].counted for spawn in spec.spawns]),
        leaks=counters.leaks if counters else 0,
        done=field.battle_id in game.state.results,
    )


def _field_view(game: Game, field: Field, live: Live) -> views.FieldView:
    return views.FieldView(
        field_id=field.field_id,
        battle_id=field.battle_id,
        kind=field.spec.kind,
        player_ids=_ids(game, field.seats),
        progress=_progress(game, field, live),
    )


def _status(game: Game, player: Player) -> Status:
    state = game.state
    if not player.alive:
        return Status.LEFT if player.left else Status.DEAD
    if state.phase is Phase.PREP:
        return Status.READY if player.ready else Status.ACTING
    if state.phase is Phase.BRIEFING:
        return Status.READY if player.ready else Status.DECIDING
    if state.phase in (Phase.BAND_DRAFT, Phase.CARD_DRAFT):
        draft: TurnOrder = (band_draft if state.phase is Phase.BAND_DRAFT else card_draft).current(game)
        if draft.picker == player.seat:
            return Status.DECIDING
        return Status.READY if player.seat in draft.order[: draft.turn] else Status.ACTING
    if any(player.seat in field.seats for field in combat.open_fields(game)):
        return Status.HELPING if state.phase is Phase.UNITE else Status.COMBAT
    return Status.DONE


def _unite_left(game: Game, player: Player, live: Live) -> int | None:
    plan = game.state.unite
    if game.state.phase is not Phase.UNITE or not plan or not game.battles or player.seat not in plan.leakers:
        return None
    [field] = game.battles.fields
    if plan.result:
        return unite.survivors(plan, field.spec, plan.result)[player.seat]
    if counters := live.counters.get(field.battle_id):
        return counters.left[player.seat] + plan.stranded[player.seat]
    return len(game.state.own_results[player.seat].leaked)


def _player_views(match: Match, team_life: int | None, live: Live) -> tuple[views.PlayerView, ...]:
    lives = boss.shown_lives(match.game, team_life)
    return tuple([_player_view(match, each, lives[each.seat], live) for each in match.game.state.players])


def _player_view(match: Match, player: Player, life: int, live: Live) -> views.PlayerView:
    game = match.game
    left = _unite_left(game, player, live)
    return views.PlayerView(
        player_id=game.player_id(player.seat),
        seat=player.seat,
        name=game.name(player),
        is_bot=game.is_bot(player),
        connected=player.connected,
        autoplay=player.autoplay,
        alive=player.alive,
        status=_status(game, player),
        lp=life,
        band_id=player.band,
        shop_level=player.shop.level,
        bonds=current_bond_views(match, player) if player.alive else (),
        unite_left=left,
        pending_lp=None if left is None else settlement.life_charge(game, left),
    )


def _vote_view(game: Game) -> views.VoteView | None:
    vote = game.state.vote
    if vote is None:
        return None
    waiting = [player.seat for player in briefing.awaited_voters(game, vote)]
    return views.VoteView(vote_id=vote.id, agreed=_ids(game, vote.agreed), waiting=_ids(game, waiting))


def _band_draft_view(game: Game) -> views.BandDraftView:
    draft = band_draft.current(game)
    return views.BandDraftView(
        order=_ids(game, draft.order),
        turn=None if draft.picker is None else game.player_id(draft.picker),
        options=tuple(band_draft.offered_bands(game)),
        picks={game.player_id(player.seat): player.band for player in game.state.players if player.band},
        skips_left={game.player_id(seat): band_draft.skips_left(game, seat) for seat in draft.order},
        turn_deadline=game.state.deadline or 0,
        turn_seconds=game.timers.band_turn,
        untimed=game.untimed,
    )


def _card_draft_view(game: Game) -> views.CardDraftView:
    draft = card_draft.current(game)
    return views.CardDraftView(
        family=draft.family,
        cards=tuple(
            views.CardView(idx=index, id=key, card=card) for index, (key, card) in enumerate(draft.cards)
        ),
        order=_ids(game, draft.order),
        turn=None if draft.picker is None else game.player_id(draft.picker),
        picks={game.player_id(seat): index for seat, index in draft.picks.items()},
        untimed=game.untimed,
    )


def _unite_view(game: Game) -> views.UniteView | None:
    plan = game.state.unite
    if plan is None:
        return None
    return views.UniteView(helpers=_ids(game, plan.helpers), leakers=_ids(game, plan.leakers))


def _unite_result_view(game: Game) -> views.UniteResultView | None:
    plan = game.state.unite
    if plan is None:
        return None
    return views.UniteResultView(
        helpers=_ids(game, plan.helpers),
        leakers=_ids(game, plan.leakers),
        cleared=not any(plan.charged.values()),
        charged={game.player_id(seat): charge for seat, charge in plan.charged.items()},
    )


def boss_hit_tickers(match: Match, before: Live, after: Live) -> Iterator[Ticker]:
    """For each player whose damage has passed another of the announced shares of the pool."""
    game, battles = match.game, match.game.battles
    if battles is None or battles.boss is None:
        return
    pool = battles.boss.pool
    for field in battles.fields:
        was, now = before.counters.get(field.battle_id), after.counters.get(field.battle_id)
        for place, player in enumerate(field.spec.players):
            percents = [each.by[place] * 100 // pool if each else 0 for each in (was, now)]
            if percents[0] == percents[1]:
                continue
            old, new = (game.threshold_reached(TickerKind.BOSS_HIT, each) or 0 for each in percents)
            if new > old and (
                ticker := game.ticker(TickerKind.BOSS_HIT, match.player(player.seat), amount=new)
            ):
                yield ticker
