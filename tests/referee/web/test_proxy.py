"""The page behind nginx, over TLS and under a sub-path."""

import asyncio
import socket
import subprocess

from playwright.async_api import expect

from referee.client.testing import local_server
from tests.deploy.test_examples import TEMPORARY, program
from tests.referee.server.site import eventually
from tests.referee.web.browsing import DESKTOP
from tests.referee.web.playing import Person, scripted_pack

CERTIFICATE = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=127.0.0.1"
)
CONFIGURATION = """daemon off; master_process off; pid {folder}/pid; events {{}}
http {{ access_log off; {paths}
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate {folder}/cert; ssl_certificate_key {folder}/key;
    location / {{ return 404; }}
    location /games/hold/ {{
      proxy_pass {upstream}/; proxy_http_version 1.1;
      proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;
      proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
    }}
  }}
}}"""


async def test_a_match_is_played_and_its_papers_are_fetched(visitors, kernel, tmp_path):
    subprocess.run([program("openssl"), *CERTIFICATE.split()], cwd=tmp_path, check=True, capture_output=True)  # noqa: ASYNC221
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    pack, url = scripted_pack(tmp_path / "pack"), f"https://127.0.0.1:{port}/games/hold/"
    async with local_server(kernel, pack=pack, time_scale=15, trusted_proxies=("127.0.0.1",)) as server:
        paths = "".join(f"{each}_temp_path {tmp_path / each};" for each in TEMPORARY)
        file = tmp_path / "nginx.conf"
        file.write_text(CONFIGURATION.format(folder=tmp_path, paths=paths, port=port, upstream=server.url))
        nginx = await asyncio.create_subprocess_exec(program("nginx"), "-e", "stderr", "-c", file)
        try:
            await eventually(lambda: asyncio.to_thread((tmp_path / "pid").exists))
            page, asked = await visitors.page(DESKTOP | {"ignore_https_errors": True}), []
            page.context.on("request", lambda request: asked.append(request.url))
            ada = await Person.arrive(page, url, "Ada")
            await ada.press("Create a co-op room")
            assert (await ada.invite_link()).startswith(f"{url}#room=")
            await ada.press("Start match")
            await ada.take_position()
            await ada.reach("PREP", 2)
            await ada.press("Ready")
            await expect(page.locator("[data-verdict]")).to_have_text(["Verified ×2"])  # noqa: RUF001
            await expect(page.get_by_role("link", name="check the match")).to_have_attribute(
                "href", f"{url}verify"
            )
            async with page.expect_download():
                await ada.press("Match file")
            await page.get_by_role("link", name="Watch again").click()
            await expect(page.get_by_role("slider", name="Tick")).to_be_visible()
            [cookie] = await page.context.cookies()
            assert (cookie["path"], cookie["secure"]) == ("/games/hold/api/browser", True)
        finally:
            nginx.terminate()
            await nginx.wait()
    assert [each for each in asked if not each.startswith((url, "blob:"))] == []
