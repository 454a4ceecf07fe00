"""All the season's fighters, on a copy of the official tables."""

import json
import re
import shutil

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from referee.authority.bounds import Limits
from referee.authority.checkpoints import opening_counters
from referee.cli import app
from referee.protocol.battle import Result
from rules.importer import import_pack
from rules.loading.load import load_pack
from rules.pack.fighters import talents_of
from rules.pack.sheets import operator_sheets
from sim.battle import run
from sim.start import starting_record
from sim.wasm import WasmEngine
from tests.rules.importer.fighters.scenes import FULL_POTENTIAL, differ, scenes_of

# Its whole text is about another mode of the game.
IDLE_TALENTS = {("chess_char_1_16_a", 1)}


def fighters(pack):
    return (pack.operators | pack.stand_ins | pack.candidates).items()


def with_elite(fighter, **fields):
    return replace(fighter, elite_form=replace(fighter.elite_form, **fields))


def test_the_sheets_are_the_expected_ones(gamedata, official_folder):
    path = gamedata.parent / "expected" / "operator_sheets.json"
    if not path.exists():
        pytest.skip(f"there is no {path}")
    printed = CliRunner().invoke(app, ["pack", "sheets", "--pack", str(official_folder), "--json"]).stdout
    assert json.loads(printed) == json.loads(path.read_text())


def test_a_balance_patch_needs_no_change_and_most_is_exact(gamedata, official_pack, tmp_path):
    tables = shutil.copytree(gamedata, tmp_path / "tables", copy_function=shutil.copyfile)
    characters, skills = (tables / "excel" / f"{name}_table.json" for name in ("character", "skill"))
    patched = json.loads(characters.read_bytes())
    for frame in (
        each for row in patched.values() for phase in row["phases"] for each in phase["attributesKeyFrames"]
    ):
        frame["data"]["def"] += 100
    characters.write_text(json.dumps(patched))
    patched = json.loads(skills.read_bytes())
    for level in (each for row in patched.values() for each in row["levels"]):
        level["spData"]["initSp"] += 1
    for level in patched["skcom_atk_up[3]"]["levels"]:
        level["blackboard"] = [{"key": "atk", "value": 7.77}]
    patched["skchr_texas_2"]["levels"][6]["blackboard"].append({"key": "new_number", "value": 1})
    skills.write_text(json.dumps(patched))

    report = import_pack(tables, tmp_path / "pack")
    pack = load_pack(tmp_path / "pack")
    assert operator_sheets(pack) == {
        key: sheet | {"def": sheet["def"] + 100, "initSp": sheet["initSp"] + 1}
        for key, sheet in operator_sheets(official_pack).items()
    }
    raised = [skill for _, each in fighters(pack) for skill in each.skills if "777%" in skill.text]
    assert {row.amount for skill in raised for row in skill.abilities} == {777}
    assert "new_number" in report.inexact["skills"]["skchr_texas_2"][0]
    for kind in ("operators", "skills", "talents", "modules", "summons"):
        assert report.coverage[kind].exact >= 0.9 * report.coverage[kind].total > 0, kind


def test_no_text_has_markup_or_a_number_to_fill_in(official_pack):
    for key, fighter in fighters(official_pack):
        elite = fighter.elite_form
        for part in (*fighter.skills, *fighter.talents, *fighter.modules, *elite.skills, *elite.talents):
            assert not re.search(r"<[@$/]|<ba\.|[{}]|\*\*\W?\?", part.text), (key, part.text)


def test_every_skill_changes_an_outcome(kernel, official_pack):
    idle, seen = [], set()
    for key, fighter in fighters(official_pack):
        skills = fighter.elite_form.skills
        for index, skill in enumerate(skills):
            if (fighter.name, skill.name) in seen:
                continue
            seen.add((fighter.name, skill.name))
            empty = replace(skill, abilities=(), passives=(), boosts=(), attack=None)
            without = with_elite(fighter, skills=(*skills[:index], empty, *skills[index + 1 :]))
            if not differ(
                kernel.engine, *(scenes_of(official_pack, each, skill=index) for each in (fighter, without))
            ):
                idle.append((key, skill.name))
    assert idle == []


def test_every_talent_and_trait_changes_an_outcome(kernel, official_pack):
    """Some traits are only stats or a kind of attack, and have no abilities."""
    idle = set()
    for key, fighter in fighters(official_pack):
        for talent in talents_of(fighter, True, None, FULL_POTENTIAL):
            if not talent.slot and not talent.abilities:
                continue
            without = with_elite(
                fighter, talents=(*fighter.elite_form.talents, replace(talent, abilities=(), summons={}))
            )
            if not any(
                differ(
                    kernel.engine,
                    *(scenes_of(official_pack, each, skill=skill) for each in (fighter, without)),
                )
                for skill in range(len(fighter.skills))
            ):
                idle.add((key, talent.slot))
    assert idle == IDLE_TALENTS


def test_with_every_skill_both_engines_agree_and_the_result_is_plausible(kernel, official_pack):
    wasm = WasmEngine(kernel.wasm, kernel.layout)
    for key, fighter in official_pack.operators.items():
        for skill in range(len(fighter.skills)):
            module = fighter.modules[skill % len(fighter.modules)] if fighter.modules else None
            spec = list(scenes_of(official_pack, fighter, skill=skill, module=module))[skill]
            record = starting_record(spec)
            timeline = run(kernel.engine, record)
            assert run(wasm, record) == timeline, (key, skill)
            claim = Result(
                battle_id="b",
                epoch=1,
                sim_id="s",
                tick=timeline.result.tick,
                digest="0" * 16,
                result=timeline.result,
            )
            assert Limits(spec).check(claim, opening_counters(spec)) is None, (key, skill)
