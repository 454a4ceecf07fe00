"""Seeded damage to parsed files, for readers that must never answer with a traceback."""

from copy import deepcopy

JUNK = (-1, 0, 10**12, 0.5, "", "nothing", True, [], [0], [[]], {}, {"odd": 1})
DROP = object()


def damage(tree, random):
    """Replaces or drops one value, at any depth."""
    while True:
        key = random.choice(list(tree)) if isinstance(tree, dict) else random.randrange(len(tree))
        if not (isinstance(tree[key], dict | list) and tree[key]) or random.random() < 0.1:
            break
        tree = tree[key]
    junk = random.choice((*JUNK, DROP, DROP))
    if junk is DROP:
        del tree[key]
    else:
        tree[key] = deepcopy(junk)
