"""The end of `referee demo --open`: the console, on the caught cheat."""

import threading
import webbrowser
from urllib.parse import urlencode

from referee.admin.auditors import AddAuditor, RevokeAuditor
from referee.audit.report import Report
from referee.cli.common import error_console
from referee.cli.serve import stop_signal
from referee.server import running
from referee.settings import Settings
from sim.build import Kernel


async def show_console(settings: Settings, kernel: Kernel, report: Report) -> None:
    """Serves until it is told to stop. The token lasts as long."""
    stop = stop_signal()
    auditor = f"Demo {report.match[-6:]}"
    async with running(settings, kernel) as server:
        token = await AddAuditor(auditor).run(server.node.admin)
        try:
            place = {"match": report.match}
            if report.accusations:
                place["battle"] = report.accusations[0].battle_id
            # A browser sends no fragment, so the token reaches no access log.
            address = f"{server.url}/audit#{urlencode({**place, 'token': token})}"
            error_console.print("\nOpening the console. If no browser appears, go to this address:")
            error_console.print(address, soft_wrap=True, markup=False, highlight=False)
            error_console.print("Ctrl+C stops the server, and revokes the token in that address.")
            # With some browsers, this call returns only when they close.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            await stop.wait()
        finally:
            await RevokeAuditor(auditor).run(server.node.admin)
