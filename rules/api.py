"""What a server needs of the rules: packs, a match with its inputs, events and views, and its battles.

The message types are in `rules.match.intents`, `rules.match.views` and `rules.refusal`.
Unlike this module, those are light to import.
The tools have modules of their own: `rules.bots`, `simulate`, `trials`, `balance` and `importer`.
"""

from rules.effects.installed import ENTRY_POINT_GROUP
from rules.effects.registry import BindingError
from rules.loading.load import check_folder, load_pack, pack_bytes, pack_from_bytes, pack_hash
from rules.match.captions import caption, shop_names
from rules.match.inputs import Act, BossOutcome, Connection, Deadline, FieldOutcome, Input
from rules.match.match import Match
from rules.match.private_views import brief_view, may_watch, private_view, scout_view
from rules.match.public_views import (
    boss_hit_tickers,
    public_view,
    public_view_after,
    public_view_in_prep,
)
from rules.match.results import result_view
from rules.match.sheets import loadout_sheets, unit_stats
from rules.pack.problems import PackError, UnreadablePackError, printable
from rules.pack.schema import Pack, mode_id
from rules.pack.sheets import operator_sheets
from rules.player.envelopes import export_envelope, import_envelope
from rules.revision import REVISION
from rules.rng import seed_commitment, seed_from_number
from rules.run_battles import outcomes, run_boss_fields, run_round
from rules.state.battles import TICKS_PER_REAL_SECOND, BattleRound, BossTerms, Field, Live
from rules.state.events import Announce, BattlesOpened, Event, FieldCut, PauseChanged, PhaseChanged, Step
from rules.state.loadout import check_loadout, loadout_problems, problem_text
from rules.state.setup import SeatSetup, Setup
from rules.waves.lanes import stage_lanes
from rules.waves.rounds import entry_totals

__all__ = [
    "ENTRY_POINT_GROUP",
    "REVISION",
    "TICKS_PER_REAL_SECOND",
    "Act",
    "Announce",
    "BattleRound",
    "BattlesOpened",
    "BindingError",
    "BossOutcome",
    "BossTerms",
    "Connection",
    "Deadline",
    "Event",
    "Field",
    "FieldCut",
    "FieldOutcome",
    "Input",
    "Live",
    "Match",
    "Pack",
    "PackError",
    "PauseChanged",
    "PhaseChanged",
    "SeatSetup",
    "Setup",
    "Step",
    "UnreadablePackError",
    "boss_hit_tickers",
    "brief_view",
    "caption",
    "check_folder",
    "check_loadout",
    "entry_totals",
    "export_envelope",
    "import_envelope",
    "load_pack",
    "loadout_problems",
    "loadout_sheets",
    "may_watch",
    "mode_id",
    "operator_sheets",
    "outcomes",
    "pack_bytes",
    "pack_from_bytes",
    "pack_hash",
    "printable",
    "private_view",
    "problem_text",
    "public_view",
    "public_view_after",
    "public_view_in_prep",
    "result_view",
    "run_boss_fields",
    "run_round",
    "scout_view",
    "seed_commitment",
    "seed_from_number",
    "shop_names",
    "stage_lanes",
    "unit_stats",
]
