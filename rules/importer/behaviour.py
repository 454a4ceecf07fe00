"""What an enemy with no recipe does: what its common keys, its description and its type say."""

from collections.abc import Iterator

from rules.importer.descriptions import plain
from rules.importer.enemy_entry import EnemyEntry
from rules.pack.world import EnemyType
from sim.abilities import Element

# In the Chinese, English, Japanese and Korean tables.
_ARTS_WORDS = ("法术伤害", "法术攻击", "arts damage", "術ダメージ", "마법 대미지")
_UNBLOCKABLE_WORDS = ("无法被阻挡", "cannot be blocked", "ブロックされない", "저지 불가")
_STEALTH_WORDS = ("隐匿", "invisible", "ステルス", "은신")
_ELEMENT_WORDS = {
    Element.BURN: ("灼燃", "burn", "灼熱", "소각"),
    Element.EROSION: ("侵蚀", "corrosion", "侵蝕", "침식"),
    Element.DECAY: ("凋亡", "necrosis", "壊死", "쇠약"),
}
# For the enemy that a type is named for, where the tables say nothing of it.
_TYPE_ROWS = {
    EnemyType.TIMES: "fatal: revive 100 seconds=10 limit=1",
    EnemyType.DOT: "hit: poison 15 >other damage=arts seconds=5",
    EnemyType.INVISIBLE: "stealth",
    EnemyType.REFLECTION: "resist +70 silenceable=true",
}
_GAUGE_PERCENT = "20"


def seems_arts(entry: EnemyEntry) -> bool:
    return _mentions(entry, _ARTS_WORDS)


def guessed_rows(entry: EnemyEntry, heads: EnemyType | None) -> list[str]:
    """`heads` is the type of the wave entries whose special enemy it is. Their escorts get nothing of it."""
    rows = dict(_rows_by_type(entry, heads))
    if heads in _TYPE_ROWS and heads not in rows:
        rows[heads] = _TYPE_ROWS[heads]
    if heads in (EnemyType.TIMES, EnemyType.DOT, EnemyType.ELEMENT) and not entry.text:
        entry.source.note(
            "figures that the tables lack, and that we assume", f"{entry.key} (those of {heads})"
        )
    return [*rows.values(), *["unblockable"] * _mentions(entry, _UNBLOCKABLE_WORDS)]


def _rows_by_type(entry: EnemyEntry, heads: EnemyType | None) -> Iterator[tuple[EnemyType, str]]:
    board = entry.board
    if "deadspawn.enemy_key" in board:
        yield EnemyType.TIMES, "death: summon {deadspawn.enemy_key} deadspawn.cnt|1"
    if "refracting.magic_resistance" in board:
        yield EnemyType.REFLECTION, "use refraction"
    if plain(entry.record.description).lower().lstrip().startswith(_STEALTH_WORDS):
        yield EnemyType.INVISIBLE, "stealth"
    ratio = next((f"{key}%" for key in board.values if key.endswith("epdamage.attack@ep_damage_ratio")), None)
    if ratio or heads is EnemyType.ELEMENT:
        named = (element for element, words in _ELEMENT_WORDS.items() if _mentions(entry, words))
        fills = f"element {next(named, Element.NEURAL)} {ratio or _GAUGE_PERCENT}"
        period = max(entry.record.attributes.base_attack_time, 1)
        attacks = entry.record.apply_way != "NONE"
        yield (
            EnemyType.ELEMENT,
            f"hit: {fills} >other" if attacks else f"interval({period}): {fills} >foes_near radius=1.5",
        )


def _mentions(entry: EnemyEntry, words: tuple[str, ...]) -> bool:
    text = plain(entry.record.description).lower()
    return any(word in text for word in words)
