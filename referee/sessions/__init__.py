"""Clients' connections: sockets, hello, limits and admission."""
