"""The bundled content pack."""
