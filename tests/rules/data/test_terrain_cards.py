"""A terrain card changes the board of every stage that offers it, and never seals a lane."""

from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.match.specs import preview_spec
from rules.player.cards import can_offer
from rules.player.terrain import terrain
from sim.lanes import waypoints
from tests.rules.effects.table import sit_down


def open_lanes(me):
    spec = preview_spec(me.game, me.player)
    return [bool(waypoints(spec.tiles, spec.devices, route.start, route.end)) for route in spec.routes]


def assert_terrain_cards_work(pack):
    changers = ("replace_devices", "set_footing")
    keys = [key for key, card in pack.cards.items() if any(use.key in changers for use in card.effects)]
    played = set()
    for stage in [key for key, each in pack.stages.items() if each.weight]:
        waves = {key: replace(each, stages=(stage,)) for key, each in pack.mode_waves.items()}
        staged = replace(pack, mode_waves=waves)
        for key in keys:
            for number in (1, 14):
                me = sit_down("old_walls", pack=staged, first_round=number)
                if not can_offer(me.game, pack.cards[key]):
                    break
                board, lanes = terrain(me.game, me.player), open_lanes(me)
                me.pick(key)
                assert number == 14 or terrain(me.game, me.player) != board, (stage, key)
                assert open_lanes(me) == lanes, (stage, key, number)
                played.add(key)
    return played, set(keys)


def test_on_the_bundled_stages():
    played, all_cards = assert_terrain_cards_work(load_pack(None))
    assert played == all_cards


def test_on_imported_stages(enemy_side_pack):
    played, _ = assert_terrain_cards_work(enemy_side_pack)
    assert "firing_steps" in played
