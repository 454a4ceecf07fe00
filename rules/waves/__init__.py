"""What comes through the gates: the opening draw, each round's wave, bounties, unite and the preview."""

from rules.waves.bounties import BountyEnemies, with_bounties
from rules.waves.opening import Opening, RoundEnemies, draw_opening
from rules.waves.previews import Preview, preview
from rules.waves.rounds import round_wave
from rules.waves.scaling import enemy_kits
from rules.waves.unite import LeakedEnemy, unite_wave
from rules.waves.wave import Wave

__all__ = [
    "BountyEnemies",
    "LeakedEnemy",
    "Opening",
    "Preview",
    "RoundEnemies",
    "Wave",
    "draw_opening",
    "enemy_kits",
    "preview",
    "round_wave",
    "unite_wave",
    "with_bounties",
]
