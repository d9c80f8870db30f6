"""Starting the dashboard and using it as a person would."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")


@contextmanager
def serve(command=STREAMLIT, cwd=ROOT, **popen):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [*command, f"--server.port={port}", "--server.headless=true"], cwd=cwd, **popen
    )
    try:
        while not listening(port):
            assert process.poll() is None, "the server did not start"
            time.sleep(0.1)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, process=process)
    finally:
        process.kill()
        process.wait()


def listening(port, address="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def launch(playwright, path):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=path, args=[*quiet, "--enable-unsafe-swiftshader"])


class Line:
    """Carries a page's WebSocket to its server, until it is cut."""

    def __init__(self, page):
        self._page, self._ends, self._up = page, [], True
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, near):
        if self._up:
            self._ends += [near, near.connect_to_server()]
        else:
            near.close()

    @contextmanager
    def cut(self):
        self._up = False
        while self._ends:
            self._ends.pop().close()
        yield
        self._up = True
        while not self._ends:
            self._page.wait_for_timeout(100)


class Visitor:
    def __init__(self, browser, url, **context):
        self.url = url
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **context})
        self.page = self.context.new_page()
        self.page.set_default_timeout(90_000)
        self.outside_requests = []
        self.page.on("request", self._note_request)

    def _note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.url):
            self.outside_requests.append(request.url)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.locator(".st-key-menu").wait_for()
        return self.settle()

    def leave(self):
        self.context.close()

    def settle(self):
        """Wait until the page has stopped running and shows no progress."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """() => {
                const running = !document.querySelector('[data-test-script-state="notRunning"]');
                const waits = '[data-testid="stProgress"], [data-testid="stSkeleton"]';
                if (running || document.querySelector(waits)) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 400;
            }""",
            polling=30,
        )
        return self

    def go(self, title):
        self.page.locator(".st-key-menu").get_by_role("link", name=title).click()
        expect(self.page.locator(".st-key-menu-here")).to_have_text(title)
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def upload(self, box, file):
        for folded in self.page.locator(f".st-key-sources details:has(.st-key-box-{box})").all():
            if folded.get_attribute("open") is None:
                folded.locator("summary").first.click()
        self.page.locator(f".st-key-box-{box} input[type=file]").set_input_files(file)
        done = self.page.locator(f".st-key-box-{box} [data-testid=stMarkdown]", has_text=file.name)
        done.or_(self.page.get_by_test_id("stAlert")).first.wait_for(state="attached")
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        listed, typed = (
            self.page.get_by_role("option", name=name, exact=True) for name in (option, f"Add: {option}")
        )
        listed.or_(typed).first.click()
        return self.settle()

    def slide(self, label, steps):
        slider = self.page.get_by_role("slider", name=label)
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")
        return self.settle()

    @property
    def answer(self):
        return self.page.locator(".st-key-answer")

    def plot(self, name):
        return self.page.locator(f".st-key-figure-{name} .js-plotly-plot")

    def points(self, name):
        """What a chart draws: {customdata: (x, y)} for every point that can be clicked."""
        self.plot(name).locator(".main-svg").first.wait_for()
        points = self.plot(name).evaluate(
            """plot => plot._fullData.flatMap(trace =>
                Array.from(trace.customdata ?? [], (genes, i) => [genes, trace.x[i], trace.y[i]]))"""
        )
        return {tuple(genes): (x, y) for genes, x, y in points}

    def click_point(self, name, *genes):
        """A real mouse click on a gene's mark, or an edge's."""
        x, y = self._place_of(name, genes)
        self.page.mouse.move(x - 3, y)
        self.plot(name).locator(".hovertext").wait_for()
        self.page.mouse.click(x - 2, y)
        return self.settle()

    def tap_point(self, name, *genes):
        """A finger's tap, a little off the mark."""
        x, y = self._place_of(name, genes)
        self.page.touchscreen.tap(x - 4, y + 4)
        return self.settle()

    def _place_of(self, name, genes):
        point = self.points(name)[genes]
        return self.plot(name).evaluate(
            """(plot, [x, y]) => {
                const {xaxis, yaxis} = plot._fullLayout, down = yaxis._offset + yaxis.d2p(y);
                const below = plot.getBoundingClientRect().top + down - innerHeight / 2;
                plot.closest('[data-testid="stMain"]').scrollBy(0, below);
                const box = plot.getBoundingClientRect();
                return [box.left + xaxis._offset + xaxis.d2p(x), box.top + down];
            }""",
            list(point),
        )

    def download(self, name):
        button = self.page.get_by_role("button", name=name)
        if not button.is_visible():
            self.click("Download")
        with self.page.expect_download() as started:
            button.click()
        self.settle()  # saving a figure closes the menu, a moment later
        return Path(started.value.path()).read_bytes()

    def faults(self):
        found = self.page.locator('[data-testid="stException"]').or_(self.page.get_by_text("fault in mbcore"))
        return found.all_inner_texts()
