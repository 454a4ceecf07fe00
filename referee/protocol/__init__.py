"""The messages on the WebSocket, and their encodings."""
