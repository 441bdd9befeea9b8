"""A popup and a skill tool over `skillfind serve --stdio`: client.py SKILLFIND [OPTION...]"""

import json
import subprocess
import sys
from typing import Any


class Skillfind:
    def __init__(self, program: str, options: list[str]) -> None:
        command = [program, "serve", "--stdio", *options]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def call(self, method: str, **params: Any) -> Any:
        assert self.server.stdin and self.server.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.server.stdin, flush=True)
        for message in map(json.loads, self.server.stdout):
            if "error" in message:
                raise RuntimeError(message["error"]["message"])
            if "result" in message:
                return message["result"]
            # Anything else is the `changed` notification: time to redraw the popup.
        raise RuntimeError("skillfind has ended")


if __name__ == "__main__":
    skills = Skillfind(sys.argv[1], sys.argv[2:])
    skills.call("register", commands=[{"name": "clear", "description": "Start afresh"}])
    print([row["insert"] for row in skills.call("complete", text="/c", limit=3)["results"]])
    best = skills.call("search", query="record my changes in git", audience="model")["results"][0]
    print(skills.call("show", name=best["id"], audience="model")["body"])
    skills.server.communicate()
