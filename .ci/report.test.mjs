// The HTML report in a real browser. MUSTCOV names the binary, and CHROMIUM the browser if it is not on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { Folder } from "./scratch.mjs";

const STANDARD = `# Pottery

## 1. Clay

Clay **MUST** be wedged. A pot MUST dry <img src="https://example.org/a.png" onerror="throw 1"> slowly.

## 2. Glaze

Glaze MUST be free of lead. Each "MUST" is tested. <script>throw 2</script> ![x](https://example.org/b.png)
`;

let browser, pottery, ids;

function project(files) {
  const folder = new Folder(files).path;
  const run = (...args) => execFileSync(process.env.MUSTCOV, args, { cwd: folder, stdio: "pipe", maxBuffer: 1 << 28 });
  run("init");
  const report = () => (run("report", "-o", "report.html"), pathToFileURL(join(folder, "report.html")).href);
  return { run, report };
}

/** Runs the steps on a page, and fails on any error in the console and any request but that for the file. */
async function visit(url, options, steps) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || problems.push(request.url()));
  await page.goto(url);
  await steps(page);
  assert.deepEqual(problems, []);
  await page.context().close();
}

const shown = (page, selector) => page.locator(`${selector}:visible`).allTextContents();

before(async () => {
  const found = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  const args = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? found, args });
  const catalogue = JSON.stringify({ checks: [{ id: "P1", title: "Wedged clay" }] });
  const { run, report } = project({ "STANDARD.md": STANDARD, "catalogue.json": catalogue });
  ids = JSON.parse(run("report")).clauses.map((clause) => clause.id);
  run("set", ids[0], "--disposition", "checked", "--check", "P1");
  run("set", ids[2], "--disposition", "gap", "--note", "No *kit* yet. </script><script>throw 3</script>");
  pottery = report();
});

after(async () => {
  await browser?.close();
});

test("it opens on the summary", () =>
  visit(pottery, {}, async (page) => {
    assert.match(await page.innerText("main"), /33%[^]*4\s+keywords = 3 in 3 clauses \+ 1 excluded/);
    assert.equal((await shown(page, ".sections a")).length, 2);
    assert.deepEqual(await shown(page, "mark"), []);
  }));

test("a filter and a search narrow the standard", () =>
  visit(pottery, {}, async (page) => {
    await page.click(".chip.is-gap");
    assert.deepEqual(await shown(page, ".part h2"), ["2. Glaze"]);
    assert.equal(await page.innerText("output"), "1 of 3 clauses");
    await page.click(".chip.is-gap");
    await page.keyboard.press("/");
    await page.keyboard.type("WEDGED");
    assert.deepEqual(await shown(page, ".part .label"), ["checked"]);
    await page.keyboard.type(" nowhere");
    assert.deepEqual(await shown(page, ".nothing"), ["Nothing matches."]);
  }));

test("a clause leads to its check, and the check to its clauses", () =>
  visit(`${pottery}#view:standard`, {}, async (page) => {
    assert.deepEqual(await shown(page, ".why"), ["quoted"]);
    await page.click("mark:has-text('be wedged')");
    assert.ok(page.url().endsWith(`#${ids[0]}`));
    await page.click("aside a:text-is('P1')");
    assert.match(await page.innerText("aside"), /Wedged clay[^]*Clay MUST be wedged/);
    await page.goBack();
    assert.match(await page.innerText("aside"), new RegExp(ids[0]));
  }));

test("a deep link selects its clause, and keys move on from it", () =>
  visit(`${pottery}#${ids[2]}`, {}, async (page) => {
    assert.deepEqual(await shown(page, "mark.current"), ["Glaze MUST be free of lead."]);
    assert.match(await page.innerText("aside"), /No kit yet. <\/script><script>throw 3/);
    await page.keyboard.press("k");
    assert.ok(page.url().endsWith(`#${ids[1]}`));
    await page.keyboard.press("Escape");
    assert.deepEqual(await shown(page, "mark.current"), []);
  }));

test("it follows the dark theme, and fits a phone", () =>
  visit(`${pottery}#${ids[0]}`, { colorScheme: "dark", viewport: { width: 360, height: 700 } }, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.notEqual(await background(), "rgb(255, 255, 255)");
    await page.click(".theme");
    assert.equal(await background(), "rgb(255, 255, 255)");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }));

test("without a script everything is there", () =>
  visit(pottery, { javaScriptEnabled: false }, async (page) => {
    assert.equal((await shown(page, ".view")).length, 4);
    assert.equal(await page.getAttribute(".part .label.is-gap", "href"), `#${ids[2]}`);
  }));

test("ten thousand clauses of RFC text can be searched", async () => {
  const section = (n) => `${n + 1}.  Part\n\n${[...Array(20).keys()].map((k) => `   Shelf s${n * 20 + k}x MUST fit.\n\n`).join("")}`;
  const { report } = project({ "spec.txt": [...Array(500).keys()].map(section).join("") });
  await visit(report(), {}, async (page) => {
    await page.fill("input", "s9876x");
    await page.keyboard.press("Enter");
    assert.equal(await page.innerText("output"), "1 of 10000 clauses");
    assert.deepEqual(await shown(page, "mark.current"), ["Shelf s9876x MUST fit."]);
  });
});
