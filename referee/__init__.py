"""The server, its record and its clients."""
