"""The battle simulator: a battle is a pure function of its spec."""
