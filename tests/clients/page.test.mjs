// The search page in headless Chromium. SKILLFIND names the binary, and SCREENSHOTS a folder for pictures.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const home = mkdtempSync(join(tmpdir(), "skillfind-"));
const [program, env, index] = [process.env.SKILLFIND, { HOME: home }, ["--index", join(home, "index")]];
const markup = "<img src=x onerror=document.title='ran'>";
const hostile = { name: markup, description: `${markup}\u202e`, body: `${markup}\n\n![x](https://example.com/x.png)` };
execFileSync(program, ["index", "corpus", "-", ...index], { env, input: JSON.stringify(hostile) });

const server = spawn(program, ["serve", "--http", "0", ...index], { env });
const address = String(await once(server.stderr, "data")).match(/http:\S+/)[0];
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
after(async () => {
  await browser.close();
  server.kill();
  rmSync(home, { recursive: true });
});

async function open(path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 640 }, ...options });
  page.on("request", (request) => assert.ok(request.url().startsWith(address), request.url()));
  page.on("pageerror", assert.ifError);
  await page.goto(address + path);
  return page;
}

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

test("results come as you type, and the keyboard opens a link that can be shared", async () => {
  const page = await open("/");
  await page.keyboard.type("review secuirty");
  await shows(page, "#status", "read as “security”");
  await page.keyboard.press("Enter");
  await shows(page, "#body h1", "Security review");
  await picture(page, "search-page");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page, "#name", "code-review");
  await shows(await open(page.url().slice(address.length)), "#name", "code-review");
});

test("a slash completes names, and filters narrow", async () => {
  const page = await open("/");
  await page.keyboard.type("/confl");
  await shows(page, "#results b:has(mark:nth-of-type(5))", "merge-conflicts");
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#query"), "/merge-conflicts");
  await page.fill("#query", "");
  await page.selectOption("#tag", "database");
  await shows(page, "#status", /^2 skills/);
});

test("a skill's markup stays text", async () => {
  const page = await open("/?q=onerror");
  await page.click("#row-0");
  await shows(page, "#body", markup);
  assert.equal(await page.locator("img").count(), 0);
  assert.ok(!(await page.textContent("body")).includes("\u202e"));
});

test("a phone in the dark shows one pane at a time", async () => {
  const page = await open("/?q=kubernetes", { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await page.click("#row-0");
  await shows(page, "#body table", "CrashLoopBackOff");
  await picture(page, "phone");
  assert.equal(await page.isVisible("#list"), false);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 24, 26)");
  await page.click("#back");
  await shows(page, "#results", "kubernetes-triage");
});
