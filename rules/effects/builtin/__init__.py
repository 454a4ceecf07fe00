"""The effect handlers that every pack can use."""
