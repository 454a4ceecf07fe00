"""Computer players, who act through ordinary intents."""
