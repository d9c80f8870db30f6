"""A class of 30 moves sliders while one more visitor searches a genome; then the server runs short of memory.

Needs Linux, for the memory cap. The students are light clients and the researcher a browser, over loopback.
At the default pace it rewrites the table in docs/performance.md.
"""

import argparse
import asyncio
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.browser import dashboard, genome_file
from benchmarks.light_client import LightVisitor
from benchmarks.reproduce.publishing import publish
from tests.browser.driver import Visitor

STUDENTS = 30
PAUSE = 8  # mean seconds between a student's moves
MOVES = 17  # each, so over 500 in all
EXAMPLES = ("alarm", "child", "insurance", "ecoli70", "random")
PAGES = {"Ranked_genes": "epsilon=0.0001", "Causal_graph": "alpha=0.005"}


def megabytes(server: psutil.Process) -> str:
    return f"{server.memory_info().rss / 2**20:,.0f} MB"


def whole_graph(visitor: Visitor) -> Visitor:
    visitor.open("Causal_graph?graph_method=pc&near=False")
    if visitor.page.get_by_role("button", name="Search them all").count():
        visitor.click("Search them all")
    return visitor


async def lesson(url: str, server: psutil.Process, pause: float) -> dict[str, object]:
    random, students = np.random.default_rng(0), []
    for seat in range(STUDENTS):  # every student has other samples, so no answer is shared
        page, slider = list(PAGES.items())[seat % 2]
        students.append(
            await LightVisitor.open(url, page, f"example={EXAMPLES[seat % 5]}&seed={seat}&{slider}")
        )
    steps = ([1] * 3 + [-1] * 7 + [1] * 7)[:MOVES]

    async def work(student: LightVisitor, pauses: np.ndarray) -> list[float]:
        seconds = []
        for wait, step in zip(pauses, steps, strict=True):
            await asyncio.sleep(wait)
            seconds.append(await student.move(step))
        return seconds

    plans = (work(student, random.uniform(0, 2 * pause, MOVES)) for student in students)
    seconds = np.array(await asyncio.gather(*plans))
    found = {
        "Answers within 3 s": f"{np.sum(seconds <= 3)} of {seconds.size}",
        "Median and slowest answer": f"{np.median(seconds):.2f} s, {seconds.max():.2f} s",
        "Answers without a chart": sum(each.faults for each in students),
        "Students who saw the upload": sum(b"gene12345" in each.received for each in students),
        "Memory during the lesson": megabytes(server),
    }
    for student in students:
        await student.socket.close()
    return found


def short_of_memory(visitor: Visitor, server: psutil.Process) -> None:
    visitor.open("Ranked_genes?epsilon=0.0001")
    before = resource.prlimit(server.pid, resource.RLIMIT_AS)
    resource.prlimit(server.pid, resource.RLIMIT_AS, (server.memory_info().vms + 150 * 2**20, before[1]))
    whole_graph(visitor.slide("ε", 1))
    print("Under a memory cap:", visitor.page.get_by_test_id("stAlert").all_inner_texts())
    resource.prlimit(server.pid, resource.RLIMIT_AS, before)
    print("Afterwards:", visitor.go("Ranked genes").slide("ε", 1).answer.inner_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, default=PAUSE, help="mean seconds between a student's moves")
    pause = parser.parse_args().pause
    with dashboard() as (browser, running), tempfile.TemporaryDirectory() as folder:
        server = psutil.Process(running.process.pid)
        idle = megabytes(server)
        file = genome_file(Path(folder), 200, 20_000)

        def researcher() -> Visitor:
            visitor = Visitor(browser, running.url).open("Data").upload("source", file)
            return visitor.choose("Target", "gene12345")

        first = whole_graph(researcher())
        first.page.get_by_text("More settings").click()
        first.page.get_by_text("Check stability").click()
        first.page.get_by_text("Resampling").wait_for()
        with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
            found = thread.submit(asyncio.run, lesson(running.url, server, pause)).result()
        outlasted = first.page.get_by_text("Resampling").is_visible()
        found["The genome's job outlasted the lesson"] = "Yes" if outlasted else "No"
        print(found, flush=True)
        first.leave()
        time.sleep(3)
        found["Three seconds after the last tab closes"] = f"{server.cpu_percent(interval=2):.0f}% of a core"
        time.sleep(130)  # Streamlit keeps a visitor's state for two minutes, in case they reconnect
        found["Memory before, and two minutes after"] = f"{idle}, {megabytes(server)}"
        if pause == PAUSE:
            publish("classroom", pd.DataFrame({"Result": found}).rename_axis("Measure"), "performance.md")
        short_of_memory(researcher(), server)


if __name__ == "__main__":
    main()
