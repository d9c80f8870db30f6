"""A class of 30 moves sliders while one more visitor searches a genome; then the server runs short of memory.

Needs Linux, for the memory cap. The students are light clients and the researcher a browser, over loopback.
"""

import argparse
import asyncio
import os
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.browser import dashboard, genome_file
from benchmarks.light_client import LightVisitor
from tests.browser.driver import Visitor

STUDENTS = 30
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


async def lesson(url: str, server: psutil.Process, pause: float) -> None:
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
    middle, high, worst = np.percentile(seconds, [50, 95, 100])
    print(f"Answers: median {middle:.2f} s, 95% within {high:.2f} s, slowest {worst:.2f} s")
    print(f"Within 3 s: {np.mean(seconds <= 3):.1%} of {seconds.size} moves. Memory: {megabytes(server)}")
    print("Answers without a chart:", sum(each.faults for each in students))
    print("Students who saw the upload:", sum(b"gene12345" in each.received for each in students))
    for student in students:
        await student.socket.close()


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
    parser.add_argument("--pause", type=float, default=8, help="mean seconds between a student's moves")
    pause = parser.parse_args().pause
    with dashboard() as (browser, running), tempfile.TemporaryDirectory() as folder:
        server = psutil.Process(running.process.pid)
        print(f"{os.cpu_count()} cores. Idle: {megabytes(server)}")
        file = genome_file(Path(folder), 200, 20_000)

        def researcher() -> Visitor:
            visitor = Visitor(browser, running.url).open("Data").upload("source", file)
            return visitor.choose("Target", "gene12345")

        first = whole_graph(researcher())
        first.page.get_by_text("More settings").click()
        first.page.get_by_text("Check stability").click()
        first.page.get_by_text("Resampling").wait_for()
        with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
            thread.submit(asyncio.run, lesson(running.url, server, pause)).result()
        print("The genome job outlasted the lesson:", first.page.get_by_text("Resampling").is_visible())
        first.leave()
        time.sleep(3)
        print(f"Three seconds after the last tab closed: {server.cpu_percent(interval=2):.0f}% of a core")
        time.sleep(130)  # Streamlit keeps a visitor's state for two minutes, in case they reconnect
        print(f"Two minutes later: {megabytes(server)}")
        short_of_memory(researcher(), server)


if __name__ == "__main__":
    main()
