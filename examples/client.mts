// A popup and a skill tool over `skillfind serve --stdio`: client.mts SKILLFIND [OPTION...]

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

type Page = { results: { id: string; insert?: string }[]; more: boolean };
type Message = { method?: "changed"; result?: unknown; error?: { message: string } };

const [program = "skillfind", ...options] = process.argv.slice(2);
const server = spawn(program, ["serve", "--stdio", ...options], { stdio: ["pipe", "pipe", "inherit"] });

// Answers come in the order of the requests, so a queue pairs them up.
const waiting: ((answer: Message) => void)[] = [];
createInterface({ input: server.stdout })
  .on("line", (line) => {
    const message: Message = JSON.parse(line);
    if (message.method === "changed") console.error("The skills have changed: time to redraw the popup.");
    else waiting.shift()?.(message);
  })
  .on("close", () => {
    for (const settle of waiting) settle({ error: { message: "skillfind has ended" } });
  });

function call<Result>(method: string, params: object): Promise<Result> {
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
  return new Promise((resolve, reject) => {
    waiting.push(({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result as Result)));
  });
}

await call("register", { commands: [{ name: "clear", description: "Start afresh" }] });
const popup = await call<Page>("complete", { text: "/c", limit: 3 });
console.log(popup.results.map((row) => row.insert));
const found = await call<Page>("search", { query: "record my changes in git", for: "model" });
console.log((await call<{ body: string }>("show", { name: found.results[0]?.id, for: "model" })).body);
server.stdin.end();
