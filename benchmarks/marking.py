"""`foldlab mark` with 1,000 students: from a key in Chromium to the frame that shows its effect."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.authors import Authors
from benchmarks.table import Row
from foldlab.batch.publish import publish_again
from foldlab.course import Course
from foldlab.store import Digests, Store

LAB, STUDENTS, ANSWERS = "estimators", 1000, 100
_TIME_THE_NEXT_KEY = """() => { window.took = new Promise((done) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const drawn = () => setTimeout(() => done(performance.now() - timeStamp));
    const watcher = new MutationObserver(() => {
      if (document.body.ariaBusy !== "false") return;
      watcher.disconnect();
      requestAnimationFrame(drawn);
    });
    watcher.observe(document.body, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true });
}); }"""


def marking(course: Course, work: Path) -> Iterator[Row]:
    store = Store(work)
    digests = Digests(checks=course.digest(LAB))
    for record in Authors(course, LAB).independent(STUDENTS, seed=0):
        store.save(replace(record, digests=digests), {})
    publish_again(work, course)

    where = [str(work), "--course", str(course.root), "--port", "0"]
    command = [sys.executable, "-m", "foldlab", "mark", *where]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            [address] = re.findall(r"http\S+", server.stdout.readline())
            waits, cpu = _mark(address, psutil.Process(server.pid))
        finally:
            server.terminate()
    for key, what in {"n": "the next answer", "1": "an item saved"}.items():
        measured = f"median {median(waits[key]):.0f} ms; the server's CPU {cpu[key]:.0f} ms"
        measure = f"Marking {STUDENTS:,} students: {what}, 95th percentile"
        yield Row(measure, measured, quantiles(waits[key], n=20)[-1], at_most=100, unit=" ms")


def _mark(address: str, server: psutil.Process) -> tuple[dict[str, list[float]], dict[str, float]]:
    """For each key: every wait, and the server's mean CPU time, in milliseconds."""
    waits: dict[str, list[float]] = {"1": [], "n": []}
    cpu = dict.fromkeys(waits, 0.0)
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        page = playwright.chromium.launch(executable_path=path).new_page()
        page.goto(address)
        page.keyboard.type("Marker\n")
        page.wait_for_selector("#answer")
        for key in "1n" * ANSWERS:
            before = sum(server.cpu_times()[:2])
            waits[key].append(_wait_after(page, key))
            cpu[key] += (sum(server.cpu_times()[:2]) - before) * 1000 / ANSWERS
        assert f"{ANSWERS}/{STUDENTS}" in page.inner_text("#queues"), "every key must have counted"
    return waits, cpu


def _wait_after(page: Page, key: str) -> float:
    page.wait_for_selector("body[aria-busy=false]")
    page.evaluate(_TIME_THE_NEXT_KEY)
    page.keyboard.press(key)
    return float(page.evaluate("window.took"))
