"""Automatic players. They issue ordinary intents, so a replay never runs one."""

from rules.bots.bot import Bot
from rules.bots.thought import Thought

__all__ = ["Bot", "Thought"]
