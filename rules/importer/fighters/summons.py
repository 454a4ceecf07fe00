"""Official tokens, as summons at their owner's level."""

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.fighters.parts import FULL_RANK
from rules.importer.fighters.stats import stats_at
from rules.importer.fighters.tables import CHARACTER_TABLE, SKILL_TABLE, Character, Growth, SkillRow, at_level
from rules.importer.recipe_files import recipes
from rules.importer.source import Source
from rules.pack.reading import fields_of
from rules.pack.roster import Placement, Summon, SummonReach
from sim.kits import Attack, Kit


def import_summon(source: Source, key: str, normal: Growth, elite: Growth) -> Summon:
    token = source.record(CHARACTER_TABLE, key, Character)
    assert token is not None
    entry, kit = _form(source, key, token, normal)
    elite_entry, elite_kit = _form(source, key, token, elite)
    entry.differ(*elite_entry.finish())
    return Summon(
        **fields_of(Kit, kit),
        name=token.name,
        text=entry.text,
        placement=Placement.LOW if token.position == "MELEE" else Placement.ANY,
        reach=SummonReach(entry.recipe.get("reach", "anywhere")),
        elite_kit=None if elite_kit == kit else elite_kit,
        differs=entry.finish(),
    )


def _form(source: Source, key: str, token: Character, growth: Growth) -> tuple[Entry, Kit]:
    """Its trait, talents and skills have one recipe, and one blackboard."""
    rows = (source.record(SKILL_TABLE, link.skill_id or "", SkillRow) for link in token.skills or ())
    skills = [at_level(row.levels, growth.skill_level) for row in rows if row]
    variants = [each.at(growth, FULL_RANK) for each in (token.trait, *(token.talents or ())) if each]
    boards = [each.blackboard for each in (*variants, *skills) if each]
    texts = [token.description, *(each.description for each in (*variants, *skills[:1]) if each)]
    board = Blackboard(
        {"duration": skills[0].duration} if skills and skills[0].duration > 0 else None, *boards
    )
    range_id = skills[0].range_id if skills else None
    entry = Entry(
        source, "summons", key, board, recipes("summons").get(key), "\n".join(filter(None, texts)), range_id
    )
    attack = Attack()
    try:
        attack = replace(attack, range=source.range(token.phase(growth).range_id or ""))
        attack = entry.shorthand.attack(entry.recipe.get("attack", ""), attack)
    except MissingKeyError as error:
        entry.lack(error)
    return entry, Kit(stats=stats_at(token, growth), attack=attack, abilities=entry.abilities())
