"""The season's bonds, items, bands, traits, cards and economy."""
