"""What another process costs, from Linux's accounts of it, and the tables that show it."""

import ctypes
import re
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

type Row = Sequence[str]


@dataclass(frozen=True)
class Cost:
    """Each is per second."""

    cpu_s: float
    wake_ups: float
    written_bytes: float


def _totals(pid: int) -> tuple[float, dict[Path, int], int]:
    clock, wake_ups = ctypes.c_int(), {}
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            wake_ups[thread] = _field(thread / "status", "voluntary_ctxt_switches")
    return time.clock_gettime(clock.value), wake_ups, _field(Path(f"/proc/{pid}/io"), "write_bytes")


def _field(path: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s*(\d+)", path.read_text(), re.MULTILINE)[0])


def cost(pid: int, seconds: float) -> Cost:
    """A thread that ends meanwhile counts in the CPU time, but not in the wake-ups."""
    (cpu_s, wake_ups, written), start_s = _totals(pid), time.monotonic()
    time.sleep(seconds)
    (later_cpu_s, later_wake_ups, later_written), span_s = _totals(pid), time.monotonic() - start_s
    woken = sum(count - wake_ups.get(thread, 0) for thread, count in later_wake_ups.items())
    return Cost((later_cpu_s - cpu_s) / span_s, woken / span_s, (later_written - written) / span_s)


def peak_mb(pid: int) -> str:
    return f"{_field(Path(f'/proc/{pid}/status'), 'VmHWM') * 1024 / 1e6:.0f} MB"


def median_ms(work: Callable[[], object], times: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        time_s = time.perf_counter() - start
        time.sleep(0.01)  # This keeps under the socket's rate limit.
        return time_s

    return 1000 * statistics.median(once() for _ in range(times))


def print_table(title: str, header: Row, rows: Iterable[Row]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
