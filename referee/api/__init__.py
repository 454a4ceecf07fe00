"""The HTTP API of operators and auditors."""
