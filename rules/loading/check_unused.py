"""What a pack's author probably did not mean, though the pack can be played."""

from collections.abc import Iterator

from rules.pack.problems import Finding
from rules.pack.schema import Pack


def unused_findings(pack: Pack) -> Iterator[Finding]:
    listed = {name for mode in pack.mode_waves.values() for name in mode.stages}
    for name, stage in pack.stages.items():
        if stage.weight and name not in listed:
            yield ("stages", name), "is never played: add it to modeWaves.MODE.stages, or give it weight = 0"
    schedule = pack.waves.schedule
    for name, entry in pack.wave_entries.items():
        if entry.weight and entry.type != schedule.filler and not schedule.rounds.get(entry.type):
            yield ("waveEntries", name), f"is never drawn: waves.schedule.rounds gives {entry.type} no round"
    if not any(mode.hidden_round for mode in pack.modes.values()):
        for name, leader in pack.leaders.items():
            if leader.hidden and leader.weight:
                yield ("leaders", name), "is never met: it is hidden, and no mode has a hiddenRound"
