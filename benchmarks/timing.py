import random
import time
from collections.abc import Callable, Iterable
from statistics import median, quantiles
from typing import Any


class Times(list[float]):
    """In milliseconds."""

    @property
    def p50(self) -> float:
        return median(self)

    @property
    def p95(self) -> float:
        return quantiles(self, n=20)[-1]


def side_by_side(
    inputs: Iterable[Any], calls: dict[str, Callable[[Any], Any]], warm_up: int = 5, in_order: bool = False
) -> dict[str, Times]:
    """Give each input to every call in turn, so that all of them meet the same noise.

    The order is shuffled, since a call that always followed the same one would always find the same things cached.
    """
    times, order, chance = {name: Times() for name in calls}, list(calls.items()), random.Random(0)
    for number, given in enumerate(inputs):
        if not in_order:
            chance.shuffle(order)
        for name, call in order:
            start = time.perf_counter()
            call(given)
            if number >= warm_up:
                times[name].append((time.perf_counter() - start) * 1000)
    return times


def report(title: str, times: dict[str, Times]) -> None:
    """A Markdown table in which each row is compared with the first."""
    base = next(iter(times.values())).p50
    print(f"\n| {title} | p50, ms | p95, ms | Ratio |\n|---|---|---|---|")
    for name, row in times.items():
        print(f"| {name} | {row.p50:.2f} | {row.p95:.2f} | {row.p50 / base:.2f} |", flush=True)
