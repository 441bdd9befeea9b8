"""Time `skillfind browse` from a key to the end of its redraw: keystrokes.py SKILLFIND [OPTION...]"""

import os
import pty
import select
import statistics
import sys
import termios
import time

QUERIES = ["pdf form filling", "kubernetes helm", "/release", "reveiw pull request", "/co", "会议记录"]
CLEAR, DOWN, QUIT = "\x15", "\x1b[B", "\x03"


def redraw(terminal: int, patience: float) -> float:
    """Read until the screen has been still for a while, and return when it last changed."""
    last = time.perf_counter()
    while select.select([terminal], [], [], patience)[0]:
        os.read(terminal, 1 << 16)
        last, patience = time.perf_counter(), 0.03
    return last


def main(command: list[str]) -> None:
    process, terminal = pty.fork()
    if process == 0:
        termios.tcsetwinsize(0, (50, 200))
        os.execv(command[0], [command[0], "browse", *command[1:]])
    redraw(terminal, 60)
    time.sleep(3)
    times = []
    for key in [key for query in QUERIES * 3 for key in [*query, DOWN, DOWN, CLEAR]]:
        pressed = time.perf_counter()
        os.write(terminal, key.encode())
        times.append((redraw(terminal, 1) - pressed) * 1000)
    os.write(terminal, QUIT.encode())
    print(f"p50 {statistics.median(times):.2f} ms, p99 {statistics.quantiles(times, n=100)[-1]:.2f} ms")


if __name__ == "__main__":
    main(sys.argv[1:])
