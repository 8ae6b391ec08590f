"""Steps on the review page, and a server for it."""

import http.client
import json
import subprocess
from urllib.parse import urlsplit

from playwright.sync_api import expect


def select(page, text):
    page.get_by_label("Search").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#detail h1")).to_contain_text(text)


def panel(page, title):
    return page.locator("section.panel", has=page.get_by_role("heading", name=title))


def wait_until_it_plays(page, percent=3):
    page.wait_for_function(
        "(least) => parseFloat(document.querySelector('.playhead:not([hidden])')?.style.left) > least",
        arg=percent,
    )


class Served:
    """`oddnote review` on a report's folder."""

    def __init__(self, program, folder, *options, **popen):
        self.process = subprocess.Popen(
            [program, "review", folder, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            **popen,
        )
        self.address = self.process.stdout.readline().strip()
        self.port, self.token = urlsplit(self.address).port, urlsplit(self.address).query

    def request(self, target, body=None, **headers):
        """The status and the body. A `body` is posted as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        sent = None if body is None else json.dumps(body)
        connection.request("GET" if body is None else "POST", target, sent, headers)
        answer = connection.getresponse()
        return answer.status, answer.read()

    def ask(self, path, body=None, status=200):
        """As the page asks."""
        stamp = json.loads(self.request(f"/state?{self.token}")[1])["report"]
        got, answer = self.request(f"/{path}{'&' if '?' in path else '?'}{self.token}&report={stamp}", body)
        assert got == status, answer
        return json.loads(answer)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
