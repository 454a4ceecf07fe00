"""Automatic players. They issue ordinary intents, so a replay never runs one."""

from rules.bots.bot import Bot
from rules.bots.thought import Thought
from rules.bots.turns import BotTurns

__all__ = ["Bot", "BotTurns", "Thought"]
