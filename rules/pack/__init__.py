"""The types of a content pack."""
