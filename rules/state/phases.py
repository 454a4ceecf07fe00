"""The phases of a match, and the reasons for which it ends."""

from enum import StrEnum, auto


class Phase(StrEnum):
    BRIEFING = "INFO_CHECK"
    BAND_DRAFT = "BAND_DRAFT"
    BATTLE_CHECK = "BATTLE_CHECK"
    ROUND_START = "ROUND_START"
    CARD_DRAFT = "SP_DRAFT"
    PREP = "PREP"
    COMBAT = "COMBAT"
    UNITE = "UNITE"
    SETTLE = "SETTLE"
    FINAL_ASSAULT = "FINAL_ASSAULT"
    HIDDEN_CORE = "HIDDEN_CORE"
    RESULT = "RESULT"


class EndReason(StrEnum):
    VICTORY = auto()
    DEFEAT = auto()
    ELIMINATED = auto()
    ABANDONED = auto()
    ERROR = auto()  # given by the referee to a match that it cannot go on with
