"""The game: content packs, the match and its bots."""
