"""What one player owns, and what they can do with it."""
