"""What `referee demo` shows: a match with a cheat, and then a forgery by the operator."""
