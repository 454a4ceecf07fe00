"""Looks at a battle through what viewers get."""

from sim.battle import Battle
from sim.kernel.codes import EventKind, Role, Stat, Status
from sim.start import starting_record


class Watch:
    def __init__(self, engine, spec):
        self.battle = Battle(engine, starting_record(spec))
        self.events = []

    def to(self, until=None):
        while not self.battle.finished and self.battle.tick != until:
            self.battle.play(min(self.battle.tick + 60, until or 10**9))
            self.events += self.battle.events()
        self.events += self.battle.events()
        self.scene = self.battle.snapshot()
        self.result = self.battle.result()
        return self

    def all(self, role):
        return [figure for figure in self.scene.units if figure.role == role]

    def unit(self, place=0):
        return self.all(Role.PLACED)[place]

    def foe(self, spawn=0):
        return next(figure for figure in self.all(Role.ENEMY) if figure.place == spawn)

    @property
    def foes_lost(self):
        """Health lost by each enemy on the field."""
        return [figure.max_health - figure.health for figure in self.all(Role.ENEMY)]

    @property
    def units_lost(self):
        return [figure.max_health - figure.health for figure in self.all(Role.PLACED)]

    @property
    def coins(self):
        return self.result.players[0].coins

    def shown(self, kind):
        return [event for event in self.events if event.kind == EventKind[kind.upper()]]

    def ticks(self, kind):
        return [event.tick for event in self.shown(kind)]

    def amounts(self, kind):
        return [event.amount for event in self.shown(kind)]


def stat(figure, name):
    return figure.stats[Stat[name.upper()]]


def statuses(figure):
    return {status.name.lower() for status in Status if figure.statuses >> status & 1}
