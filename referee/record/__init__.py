"""The record of a match: its chained log, its seal, and the replay that recovery and audits share."""
