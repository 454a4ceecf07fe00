"""The JSON API for players, auditors and the operator's commands."""
