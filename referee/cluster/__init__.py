"""Several servers on one PostgreSQL database, which alone decides who owns a room and who holds a token."""
