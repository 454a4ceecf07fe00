"""Content packs: their schema, files and checks."""
