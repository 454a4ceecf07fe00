from rules.loading.load import load_pack
from tools.large_pack import write_large_pack


def test_the_large_pack_is_sound_and_its_copies_name_each_other(tmp_path, bundled):
    write_large_pack(tmp_path, 3)
    pack = load_pack(tmp_path)
    assert (len(pack.operators), len(pack.enemies)) == (3 * len(bundled.operators), 3 * len(bundled.enemies))
    assert len({leader.enemy for leader in pack.leaders.values()}) == 3 * len(bundled.leaders)
