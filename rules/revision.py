"""The revision of the rules that a log names. Raise it by hand whenever stored inputs would play differently.

1. Release 0.1.0.
2. A win stays when its player leaves afterwards, and a reroll vote has a deadline.
"""

REVISION = 2
