"""Scales and capacities."""

ROWS = 19
COLUMNS = 21
TILES = ROWS * COLUMNS

SECOND = 30  # ticks
TILE = 60_000  # lengths: move speed 0.001 at half a tile a second is 1 a tick
MILLI = 1000  # amounts are thousandths
WHOLE = 100 * MILLI  # shares are thousandths of a percent
SKILL_POINT = 100 * SECOND  # charge: a charge rate of 100 adds 100 a tick
LARGEST = 100_000_000_000  # no amount, stat or hit grows past this
NEVER = 1 << 40  # a due tick
HEADING_BITS = 24
NONE = -1  # an index

CHECKPOINT_TICKS = 60
BOSS_CHECKPOINT_TICKS = 15
LONGEST_BATTLE = 3600 * SECOND

MAX_PLAYERS = 2
MAX_SEATS = 4
MAX_PLACED = 26  # of one player
MAX_SUMMON_KINDS = 16  # whose damage one player's result lists
MAX_BONDS = 64
MAX_TAGS = 62  # that abilities name: bits of one word
MAX_PASSIVES = 62  # of one kit: likewise
MAX_DEFENDERS = 62  # placed units and battle summons: likewise
MAX_KITS = 256
MAX_ABILITIES = 2048  # different ones
MAX_READINGS = 4096
MAX_HOLDINGS = 8192
MAX_STRIPS = 2048
MAX_DEVICES = 256
MAX_ROUTES = 512
MAX_STEPS = 4096
MAX_SPAWNS = 2048

MAX_UNITS = 1024
MAX_BUFFS = 4096
MAX_TALLIES = 8192
MAX_SHOTS = 512
MAX_TIMERS = 512
MAX_LEAKS = 2048
MAX_SIGNALS = 2048
MAX_EVENTS = 1024
MAX_FLOWS = 32
MAX_REPEATS = 100  # hits, jumps or summons at once
