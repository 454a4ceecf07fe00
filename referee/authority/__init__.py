"""Field authority: who reports a battle, and whether their reports hold."""
