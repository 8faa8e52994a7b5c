"""A browser without script, which reads the pages and sends their forms as they are."""

import re
from urllib.parse import urlencode, urljoin

import httpx2
from bs4 import BeautifulSoup


def text_of(element):
    return " ".join(element.get_text().split())


class Page:
    def __init__(self, client, response):
        self.client, self.url, self.status = client, response.url, response.status_code
        # A template that uses an undefined name ends here, whatever the test goes on to look at.
        assert self.status != 500, response.text
        self.soup = BeautifulSoup(response.text, "html.parser")

    def texts(self, selector):
        return [text_of(element) for element in self.soup.select(selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    @property
    def alert(self):
        return self.text("[role=alert]")

    def values(self, form=None):
        """What the form would send, by name."""
        values = {}
        for field in (form or self.soup.select_one("main form")).select("input[name], textarea[name]"):
            if field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                value = field.text.removeprefix("\n") if field.name == "textarea" else field.get("value", "")
                values.setdefault(field["name"], []).append(value)
        return values

    async def follow(self, words):
        link = next((link for link in self.soup.select("a") if words in text_of(link)), None)
        assert link, self.text()
        return await visit(self.client, urljoin(str(self.url), link["href"]))

    async def press(self, words, **typed):
        button = next((button for button in self.soup.select("main button") if text_of(button) == words), None)
        assert button, self.text()
        form = button.find_parent("form")
        values = self.values(form) | typed | ({button["name"]: button["value"]} if button.get("name") else {})
        address = button.get("formaction") or form["action"]
        if form.get("method") != "post":
            return await visit(self.client, f"{address}?{urlencode(values, doseq=True)}")
        body = re.sub("%0A", "%0D%0A", urlencode(values, doseq=True))
        return Page(self.client, await self.client.post(address, content=body, follow_redirects=True))


async def visit(client, path):
    return Page(client, await client.get(path, follow_redirects=True))


def client_of(http_server):
    return httpx2.AsyncClient(base_url=http_server.url, trust_env=False, timeout=120)
