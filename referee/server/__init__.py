"""The web server: sockets, sessions and limits."""
