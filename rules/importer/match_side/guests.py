"""Units that a band or a bond puts on the field, as summons of the pack."""

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.fighters import import_kit
from rules.importer.fighters.tables import Growth, Phase
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.recipe_files import recipes
from rules.importer.source import ImportFailedError, Source
from rules.importer.stages import stage_file
from rules.importer.tables import Position, Row
from rules.pack.reading import fields_of
from rules.pack.roster import Summon
from sim.kits import Attack, Kit, Stats

MAP_CHANGE = "auto_chess_change_map"  # the buff that shows and hides what a stage has prepared


class Character(Row, kw_only=True):
    character_key: str
    level: int = 1
    phase: Phase


class Stationed(Row, kw_only=True):
    alias: str | None = None
    position: Position
    direction: str = "RIGHT"
    inst: Character
    skill_index: int = 0
    main_skill_lvl: int = 1


class Predefines(Row, kw_only=True):
    character_insts: list[Stationed] | None = None


class StageLevel(Row, kw_only=True):
    predefines: Predefines | None = None


def enemy_guests(source: Source) -> dict[str, Summon]:
    """Those that the tables keep among the enemies, though they fight for the player."""
    summons = {}
    for key, recipe in recipes("guests").items():
        try:
            record = source.enemy(key, 0)
        except ImportFailedError:
            continue  # whatever names it will say so
        entry, base = Entry(source, "summons", key, Blackboard(), recipe), record.attributes
        summons[key] = Summon(
            name=record.name or key,
            stats=Stats(
                health=max(1, round(base.max_hp)),
                attack=round(base.atk),
                defence=round(base.defence),
                resist=round(base.magic_resistance),
                interval=base.base_attack_time or 1,
            ),
            attack=entry.shorthand.attack(recipe["attack"], Attack()),
        )
    return summons


def stationed_operators(reader: BuffReader, holder: Holder, board: Blackboard) -> Behaviour:
    """Every player's field gets those that the buff shows on a normal board, where the stages have them."""
    found = Behaviour()
    for row in _stationed(reader):
        (bottom, left), (top, right) = reader.pack.match.geometry.board
        is_on_board = bottom <= row.position.row <= top and left <= row.position.col < right
        if not (is_on_board and board.values.get((row.alias or "").lower()) == 1):
            continue
        key = row.inst.character_key
        growth = Growth(
            evolve_phase=row.inst.phase, char_level=row.inst.level, skill_level=row.main_skill_lvl
        )
        try:
            name, kit, differs = import_kit(reader.source, key, growth, row.skill_index)
        except MissingKeyError:
            continue
        reader.pack.summons[key] = replace(Summon(**fields_of(Kit, kit), name=name), differs=differs)
        place: dict[str, float | str] = {
            "row": row.position.row,
            "col": row.position.col,
            "summon": key,
            "facing": row.direction.lower(),
        }
        condition = {name: board.values[name] for name in ("common_condition", "cnt") if name in board}
        found += reader.buff(holder, "stationed_operator", Blackboard(place | condition)) + Behaviour(
            differs=differs
        )
    return found if found.effects else Behaviour(differs=("What it puts on the field is left out.",))


def _stationed(reader: BuffReader) -> list[Stationed]:
    """As the first stage that can be drawn has them."""
    stage = next(iter(reader.pack.mode_waves.values())).stages[0]
    level = reader.source.read(stage_file(stage), StageLevel)
    return (level.predefines and level.predefines.character_insts) or []
