"""The moderators' commands, with no server running."""

import asyncio
from functools import partial

from referee.admin.appeals import file_appeal
from referee.admin.holds import BanPolicy
from tests.referee.record.helpers import answer, command


async def test_commands_run_the_operations_of_the_console_and_are_logged(community):
    for player in "abc":
        community.join(player, matches=5, name=f"Name {player}")
        await community.fail(player, BanPolicy(1, None))
    community.join("d")
    await community.fail("d", BanPolicy(1, None), "out_of_bounds")
    await community.context.write(partial(file_appeal, "d", "\x1b[2Jplease"))
    community.recorder.database.close()
    await asyncio.to_thread(operate, community.recorder.home)


def operate(home):
    def printed(line, status=0):
        return command(*line.split(), home=home, status=status).output

    assert "page 1" in printed("moderation builds") and "Name b" in printed("moderation holds")
    assert "\\x1b[2Jplease" in printed("moderation appeals --status open")
    assert "either" in printed("moderation rule 1 --note n", 2) and "no appeal 9" in printed(
        "moderation rule 9 --reject --note n", 2
    )
    printed("moderation rule 1 --uphold --note fine")
    printed("moderation review A --dismiss --reason bug")
    assert "no fault stands" in printed("players ban a --for-faults", 2)
    printed("players note a careful")
    assert "careful" in printed("players show a")
    printed("auditors add Sam")
    printed("auditors role Sam admin --reason trusted")
    assert [each["role"] for each in answer("auditors", home=home)] == ["admin"]
    hook = answer("webhooks", "add", "https://chat.example/hidden", home=home)["id"]
    printed(f"webhooks test {hook}")
    assert "chat.example" in printed("webhooks") and "hidden" not in printed("webhooks") + printed(
        "moderation log"
    )
    assert "again: 1" in printed(f"webhooks retry {hook}")
    printed(f"webhooks remove {hook}")
    acts = [each["act"] for each in answer("moderation", "log", "--actor", "operator", home=home)]
    assert (
        " ".join(reversed(acts))
        == "appeal.uphold unban hold.dismiss note token token.role webhook webhook.retry webhook.remove"
    )
