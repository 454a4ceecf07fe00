"""A player's download of all that the server keeps of them, and their own order to erase it."""

import asyncio
from functools import partial

import msgspec
from sqlalchemy import Connection

from referee.admin.accounts.devices import Devices, OwnDevice, SignOut, list_devices
from referee.admin.context import AdminContext
from referee.admin.erasure import erase_rows, matches_keeping_text
from referee.admin.listing import MAX_PAGE, DisputeLine, DisputeQuery, MatchQuery, dispute_page
from referee.admin.own_matches import OwnMatch, own_match_page
from referee.admin.peers import run_everywhere
from referee.admin.standing import Standing, standing_of
from referee.admin.upkeep import repeat
from referee.rooms.loadouts import stored_loadout
from rules.match.intents import Loadout
from sim.model import Model
from storage import devices, erasure
from storage.clock import now_ms
from storage.conduct import Conduct, conduct_by_player
from storage.names import played_names
from storage.players import PlayerRow, active_ban
from storage.replay_links import ReplayLink, links_of
from storage.sightings import Sighting, sightings_of

TIDY_SECONDS = 3600


class OwnData(Model, frozen=True, kw_only=True):
    """Each match's whole log is a download of its own."""

    player: str
    name: str
    created: int
    listed: bool
    names: list[str]  # that they have played under
    loadout: Loadout
    devices: Devices
    sightings: list[Sighting]
    conduct: Conduct
    standing: Standing
    links: list[ReplayLink]
    disputes: list[DisputeLine]
    matches: list[OwnMatch]


class OwnErasure(Model, frozen=True, kw_only=True):
    signed_out: bool  # not under a ban, which must still hold and be open to appeal
    kept: list[str]  # matches whose logs have the name signed into them; only the operator can delete those


def own_data(me: PlayerRow, own: OwnDevice, db: Connection) -> OwnData:
    matches, disputes = list[OwnMatch](), list[DisputeLine]()
    query = MatchQuery(player=me.id, limit=MAX_PAGE)
    while page := own_match_page(db, query):
        matches += page
        query = msgspec.structs.replace(query, before=page[-1].id)
    while more := dispute_page(db, DisputeQuery(player=me.id, offset=len(disputes), limit=MAX_PAGE)):
        disputes += more
    return OwnData(
        player=me.id,
        name=me.name,
        created=me.created,
        listed=me.listed,
        names=played_names(db, me.id),
        loadout=stored_loadout(me),
        devices=list_devices(own, db),
        sightings=sightings_of(db, me.id, MAX_PAGE),
        conduct=conduct_by_player(db, [me.id])[me.id],
        standing=standing_of(me.id, db),
        links=links_of(db, me.id),
        disputes=disputes,
        matches=matches,
    )


async def erase_own_data(context: AdminContext, own: OwnDevice) -> OwnErasure:
    """The devices go last, so that the player can ask again if a step fails.

    Freed space is purged within the hour: that stops every match's clock, and no player may order it at will.
    """

    def sign_out(db: Connection) -> list[str]:
        known = [] if active_ban(db, own.player, now_ms()) else own.lock(db)
        for each in known:
            devices.remove_device(db, each)
        if known:
            devices.replace_recovery(db, own.player, None)
        return [each.id for each in known]

    await erase_rows(context, own.player, "by the player")
    await context.write(partial(erasure.note_unpurged, player=own.player))
    kept = await context.read(partial(matches_keeping_text, own.player))
    ended = await context.write(sign_out)
    await asyncio.gather(*(run_everywhere(context, SignOut(own.player, each)) for each in ended))
    return OwnErasure(signed_out=bool(ended), kept=kept)


async def tidy_accounts(context: AdminContext) -> None:
    await context.write(partial(devices.drop_expired_pairings, now=now_ms()))
    if erased := await context.read(erasure.unpurged_players):
        await context.write(erasure.purge_freed_space, long=True)
        await context.write(partial(erasure.note_purged, erased=erased))


async def tidy_hourly(context: AdminContext) -> None:
    """Runs until it is cancelled."""

    async def tidy_and_rest() -> None:
        await tidy_accounts(context)
        await asyncio.sleep(TIDY_SECONDS)

    await repeat(tidy_and_rest)
