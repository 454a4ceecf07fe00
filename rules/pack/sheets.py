"""Each operator's stats in both forms, under the names that the official tables use."""

from rules.pack.fighters import fighter_kit
from rules.pack.schema import Pack


def operator_sheets(pack: Pack) -> dict[str, dict[str, int]]:
    """With full potential and the default skill and module, before training and talents.

    An elite whose default module's numbers are missing has no true sheet, and is left out.
    """
    sheets = {}
    for key, operator in pack.operators.items():
        elite_key = (operator.elite_form and operator.elite_form.id) or f"{key}:elite"
        for name, elite in ((key, False), (elite_key, True)):
            module = operator.modules[0] if elite and operator.modules else None
            if module and module.missing:
                continue
            kit = fighter_kit(
                operator, elite, 0, module, len(operator.potentials or pack.potentials), pack.potentials
            )
            assert kit.skill is not None
            sheets[name] = {
                "maxHp": kit.stats.health,
                "atk": kit.stats.attack,
                "def": kit.stats.defence,
                "res": kit.stats.resist,
                "block": kit.stats.block,
                "spCost": kit.skill.cost,
                "initSp": kit.skill.initial,
            }
    return sheets
