"""Measure how often the prompt hook is right, and how often it speaks up for nothing.

hook_rates.py SKILLFIND INDEX QUERIES.jsonl...

Each query has a `query` and the `relevant` paths in INDEX. A sample of INDEX keeps the right skill
for some queries and leaves it out for the rest.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

CHAT = Path(__file__).resolve().parent.parent / "tests/data/chat-prompts.txt"


def run(command: list[str], lines: list[str]) -> list[str]:
    output = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=True)
    return output.stdout.split("\n")[:-1]


def suggestions(program: str, index: str, prompts: list[str]) -> list[set[str]]:
    requests = [json.dumps({"id": 1, "method": "suggest", "params": {"text": prompt}}) for prompt in prompts]
    answers = map(json.loads, run([program, "serve", "--stdio", "--index", index], requests))
    return [{row["path"] for row in answer["result"]["results"]} for answer in answers]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.0%} of {len(outcomes)}"


def main(program: str, index: str, query_files: list[str]) -> None:
    cases = [json.loads(line) for file in query_files for line in Path(file).read_text("utf-8").split("\n") if line]
    chat = [line for line in CHAT.read_text("utf-8").splitlines() if not line.startswith("#")]
    records = {json.loads(line)["path"]: line for line in run([program, "export", "--index", index], [])}
    labelled = sorted({path for case in cases for path in case["relevant"]} & records.keys())
    print("| Skills | Speaks, skill present | Is right when it does | Speaks, skill absent | Speaks on chat |")
    print("|--:|--:|--:|--:|--:|")
    for size in (300, 10_000):
        sample = random.Random(size).sample
        kept = set(sample(labelled, min(size, len(labelled)) // 2))
        kept.update(sample(sorted(records.keys() - labelled), size - len(kept)))
        with tempfile.TemporaryDirectory() as folder:
            run([program, "index", "-", "--index", folder], [records[path] for path in sorted(kept)])
            said = suggestions(program, folder, [case["query"] for case in cases])
            on_chat = [bool(paths) for paths in suggestions(program, folder, chat)]
        outcomes = [(paths, kept.intersection(case["relevant"])) for paths, case in zip(said, cases, strict=True)]
        present = [bool(paths) for paths, right in outcomes if right]
        correct = [bool(paths & right) for paths, right in outcomes if paths and right]
        absent = [bool(paths) for paths, right in outcomes if not right]
        print(f"| {size:,} | {' | '.join(map(share, [present, correct, absent, on_chat]))} |")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
