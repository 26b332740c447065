// The HTML report in a real browser. MUSTCOV names the binary, and REPORT_BROWSER `chromium` or `firefox-esr`, on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";
import { Folder } from "./scratch.mjs";

const STANDARD = `# Pottery

## 1. Clay

Clay **MUST** be wedged. A pot MUST dry <img src="https://example.org/a.png" onerror="throw 1"> slowly.

## 2. Glaze

Glaze MUST be free of lead. Each "MUST" is tested. <script>throw 2</script> ![x](https://example.org/b.png)
`;

const RFC = `1.  Doors

   A door MUST lock whenever the kiln is hotter than the room around it,
   and its handle MUST stay cool.

2.  The Potter’s Shelves

   A shelf MUST be level.

   A shelf SHOULD be washed.

     +------------------------------------------------------------------+
`;

const PHONE = { viewport: { width: 360, height: 700 } };
const PLAYBOOK = "# wedge\n\n## Goal\n\nNo air is left in the clay.\n\n## Checks resolved\n\n| Check | What is done |\n|-|-|\n| P1 | Knead it fifty times. |\n";

const program = process.env.REPORT_BROWSER ?? "chromium";
// A later Playwright than that of package.json asks Debian's Firefox to emulate these, and fails on every page.
const EMULATED = { skip: program !== "chromium" && "Firefox emulates neither a colour scheme nor a lack of scripts" };

let browser, pottery, ids, drifted, rfcs;

function project(files) {
  const scratch = new Folder(files);
  const folder = scratch.path;
  const run = (...args) => execFileSync(process.env.MUSTCOV, args, { cwd: folder, stdio: "pipe", maxBuffer: 1 << 28 });
  if (files["mustcov.toml"]) run("accept", "--new");
  else run("init");
  const report = () => (run("report", "-o", "report.html"), pathToFileURL(join(folder, "report.html")).href);
  return { run, report, scratch };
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
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  const args = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser = await (program === "chromium" ? chromium.launch({ executablePath, args }) : firefox.launch({ executablePath, channel: "moz-firefox" }));
  const catalogue = JSON.stringify({
    checks: [
      { id: "P1", title: "Wedged clay", severity: "BLOCKER", playbooks: ["wedge"] },
      { id: "Q1", title: "A tidy bench", severity: "minor" },
    ],
  });
  const config = `standard = [{ path = "STANDARD.md" }]
registry = [{ kind = "catalogue", path = "catalogue.json", playbooks = "playbooks" }]
severity = [{ name = "BLOCKER", meaning = "The pot will burst." }, { name = "minor", meaning = "It looks bad." }]
area = [{ name = "Preparing", families = ["P"] }, { name = "Cleaning", families = ["Q"] }]
findings = { unreviewed-clauses = "allow" }
`;
  const files = { "mustcov.toml": config, "STANDARD.md": STANDARD, "catalogue.json": catalogue, "playbooks/wedge.md": PLAYBOOK };
  const { run, report, scratch } = project(files);
  ids = JSON.parse(run("report")).clauses.map((clause) => clause.id);
  run("set", ids[0], "--disposition", "checked", "--check", "P1");
  run("set", ids[2], "--disposition", "gap", "--note", "No *kit* yet. </script><script>throw 3</script>");
  pottery = report();

  scratch.write("STANDARD.md", STANDARD.replace("**MUST** be", "**MUST NOT** be").replace("Glaze MUST be free of lead.", "A kiln MUST cool."));
  run("report", "-o", "drifted.html");
  drifted = pottery.replace("report.html", "drifted.html");

  const names = ["first-long-name.txt", "second-long-name.txt", "third-long-name.txt"];
  const standards = names.map((name) => `[[standard]]\npath = "${name}"\nkeywords = "all"\n`).join("");
  const tests = { "mustcov.toml": `${standards}[[evidence]]\nkind = "comments"\npath = "a.rs"\n`, "a.rs": "#[test]\nfn locks() {}\n" };
  const three = project({ ...tests, ...Object.fromEntries(names.map((name) => [name, RFC])) });
  three.run("set", "second-long-name.txt:3", "--disposition", "tested", "--test", "locks");
  rfcs = three.report();
});

after(async () => {
  await browser?.close();
});

test("it opens on the summary", () =>
  visit(pottery, {}, async (page) => {
    assert.match(await page.innerText("main"), /33% enforced[^]*occur 4 times: 3 in these clauses, and 1 where they state no rule/);
    assert.equal((await shown(page, ".sections a")).length, 3);
    assert.deepEqual(await shown(page, "mark"), []);
  }));

test("a filter and a search narrow the standard", () =>
  visit(pottery, {}, async (page) => {
    await page.click(".chip[value=gap]");
    assert.deepEqual(await shown(page, ".part h2"), ["2. Glaze"]);
    assert.equal(await page.innerText("output"), "1 of 3 clauses");
    await page.click(".chip[value=gap]");
    await page.keyboard.press("/");
    await page.keyboard.type("WEDGED");
    assert.deepEqual(await shown(page, ".part .label"), ["checked"]);
    await page.keyboard.type(" nowhere");
    assert.deepEqual(await shown(page, ".notice"), ["Nothing matches."]);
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

test("a reload and a shared address show the same view", () =>
  visit(`${pottery}#view:clauses`, {}, async (page) => {
    await page.click(".chip[value=gap]");
    await page.fill("input", "lead");
    await page.keyboard.press("Enter");
    const isTheSame = async (other) => {
      assert.deepEqual(await shown(other, ".clause.current .head a"), [ids[2]]);
      assert.deepEqual([await other.inputValue("input"), await other.innerText("output")], ["lead", "1 of 3 clauses"]);
      assert.deepEqual(await shown(other, "[aria-pressed=true]"), ["gap 1"]);
    };
    await page.reload();
    await isTheSame(page);
    await visit(page.url(), {}, isTheSame);
  }));

test("Back leads from a clause to its check, and then undoes each filter", () =>
  visit(pottery, {}, async (page) => {
    await page.click("main a:text-is('BLOCKER')");
    assert.deepEqual(await shown(page, ".check .head a"), ["P1"]);
    await page.click(".check b");
    await page.click("main .check a:text-is('checked')");
    assert.deepEqual(await shown(page, "[aria-current]"), ["Standard"]);
    await page.goBack();
    assert.deepEqual(await shown(page, ".check.current .head a"), ["P1"]);
    await page.goBack();
    await page.goBack();
    assert.deepEqual(await shown(page, "[aria-current]"), ["Summary"]);
  }));

test("a check shows its playbook, and checks are filtered by area", () =>
  visit(`${pottery}#check:P1`, {}, async (page) => {
    assert.match(await page.innerText(".check.current"), /Playbook\s+wedge: Knead it fifty times/);
    await page.click(".check a:text-is('wedge')");
    assert.match(await page.innerText("aside"), /No air is left/);
    await page.selectOption("[name=area]", "Cleaning");
    assert.deepEqual(await shown(page, ".check .head a"), ["Q1"]);
  }));

test("the findings say what check says", () =>
  visit(drifted, {}, async (page) => {
    assert.match(await page.innerText(".figures"), /^\d errors\s+mustcov check fails/);
    assert.deepEqual(await shown(page, ".chip.is-pending"), ["new 1", "changed 1"]);
    await page.click("text=See the findings");
    assert.deepEqual(await shown(page, ".finding ins"), ["NOT"]);
    assert.deepEqual(await shown(page, ".finding p > del"), ["Glaze MUST be free of lead."]);
    assert.ok((await shown(page, ".finding code")).includes(`mustcov accept ${ids[0]}`));
    await page.click(".finding a:text-is('Clay MUST NOT be wedged.')");
    assert.match(await page.innerText("aside"), /changed[^]*mustcov accept/);
  }));

test("a link to a clause that is gone says so", async () => {
  await visit(`${drifted}#${ids[2]}`, {}, async (page) => {
    assert.match(await page.innerText(".notice"), /is gone from the standard/);
    assert.deepEqual(await shown(page, ".current p > del"), ["Glaze MUST be free of lead."]);
  });
  await visit(`${pottery}#jar-must-shut-0000`, {}, async (page) => {
    assert.match(await page.innerText(".notice"), /nothing called “jar-must-shut-0000”/);
  });
});

test("a search finds the title of a section or a check, with any apostrophe", async () => {
  await visit(rfcs, {}, async (page) => {
    await page.fill("input", "potter's shelves");
    assert.equal(await page.innerText("output"), "6 of 9 clauses");
  });
  await visit(`${pottery}#view:standard`, {}, async (page) => {
    await page.fill("input", "tidy bench");
    assert.deepEqual(await shown(page, ".check .head a"), ["Q1"]);
  });
});

test("filters narrow several standards to one section's untested MUSTs", () =>
  visit(`${rfcs}#view:clauses`, {}, async (page) => {
    await page.selectOption("[name=level]", "MUST");
    await page.selectOption("[name=tests]", "no test");
    await page.selectOption("[name=standard]", "second-long-name.txt");
    assert.equal(await page.innerText("output"), "1 of 9 clauses");
    await page.click("nav a:text-is('Standard')");
    assert.deepEqual(await shown(page, ".file"), ["second-long-name.txt"]);
  }));

test("stepping goes on after a check was opened, by key and by button", () =>
  visit(`${pottery}#view:standard`, {}, async (page) => {
    await page.keyboard.press("j");
    await page.click("aside a:text-is('P1')");
    await page.keyboard.press("j");
    assert.equal(await page.innerText(".position"), "2 of 3");
    await page.click("text=Next");
    assert.ok(page.url().endsWith(`#${ids[2]}`));
  }));

test("on a phone the text of an RFC wraps, and the panel has the focus", () =>
  visit(`${rfcs}#view:standard`, PHONE, async (page) => {
    assert.ok((await page.locator("header").boundingBox()).height < 140);
    assert.ok(await page.$$eval("html, pre", (all) => all.every((one) => one.scrollWidth <= 360)));
    assert.equal(await page.$eval(".prose", (prose) => getComputedStyle(prose).fontSize), "15px");
    await page.click("mark >> nth=0");
    assert.equal(await page.evaluate(() => document.activeElement.tagName), "ASIDE");
  }));

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async () => {
    const views = ["summary", "standard", "clauses", "checks", "playbooks", "findings"].map((view) => `view:${view}`);
    for (const screen of [{}, PHONE]) {
      await visit(drifted, { colorScheme, ...screen }, async (page) => {
        await page.evaluate(axe.source);
        for (const target of [...views, ids[0], `${ids[1]}?disposition=unreviewed`]) {
          await page.goto(`${drifted}#${target}`);
          const { violations } = await page.evaluate(() => axe.run());
          const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
          assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${target} ${id} ${html}`)), []);
        }
      });
    }
  });
}

test("it follows the dark theme, and fits a phone", EMULATED, () =>
  visit(`${pottery}#${ids[0]}`, { colorScheme: "dark", ...PHONE }, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.notEqual(await background(), "rgb(255, 255, 255)");
    await page.click(".theme");
    assert.equal(await background(), "rgb(255, 255, 255)");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }));

test("a theme that was chosen survives a reload", () =>
  visit(pottery, {}, async (page) => {
    await page.click(".theme");
    await page.reload();
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(17, 21, 27)");
  }));

test("without a script everything is there", EMULATED, () =>
  visit(pottery, { javaScriptEnabled: false }, async (page) => {
    assert.equal((await shown(page, ".view")).length >= 5, true);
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

const marked = (page) =>
  page.evaluate(() =>
    [...CSS.highlights.get("found")].map((found) => {
      const range = new Range();
      range.setStart(found.startContainer, found.startOffset);
      range.setEnd(found.endContainer, found.endOffset);
      return String(range);
    }),
  );

test("a search is for a phrase, also outside the clauses, and marks it", () => {
  const standard = `# Kilns\n\nA door **MUST** NOT open. A fan MUST run, but not at night. A lid MUST fit, and must not crack.\n\n# Past\n\nThe café had a wood kiln.\n`;
  const catalogue = JSON.stringify({ checks: [{ id: "U1" }, { id: "U12" }] });
  const { run, report } = project({ "STANDARD.md": standard, "catalogue.json": catalogue });
  run("set", "door", "--disposition", "checked", "--check", "U1");
  run("set", "fan", "--disposition", "checked", "--check", "U12");
  return visit(`${report()}#view:standard`, {}, async (page) => {
    for (const [query, count, marks] of [["MUST NOT", 1, ["MUST NOT"]], ["must not", 2, ["MUST NOT", "must not"]], ["U1", 1, []], ["cafe had", 0, ["café had"]]]) {
      await page.fill("input", query);
      assert.deepEqual([await page.innerText("output"), await marked(page)], [`${count} of 3 clauses`, marks]);
    }
    assert.deepEqual(await shown(page, ".part h1"), ["Past"]);
  });
});

test("each count leads to that many clauses", () => {
  const { run, report } = project({ "STANDARD.md": "# Kilns\n\nA door MUST lock.\n\n## Fans\n\nA fan MUST run.\n\n# Pots\n\nA lid MUST fit.\n" });
  run("set", "lid", "--disposition", "gap", "--note", "None.");
  return visit(report(), {}, async (page) => {
    assert.deepEqual(await shown(page, ".sections .total"), ["2 clauses", "1 clause", "1 clause"]);
    await page.click(".sections a >> nth=0");
    assert.equal(await page.innerText("output"), "2 of 3 clauses");
    assert.deepEqual((await shown(page, ".chip")).sort(), ["gap 0", "unreviewed 2"]);
    await page.click("nav a:text-is('Summary')");
    await page.click(".legend a:text-is('gap')");
    assert.equal(await page.innerText("output"), "1 of 3 clauses");
  });
});

test("a table keeps its grid and caption, and a list its letters", () => {
  const standard = `<h1>Kilns</h1><table><caption>Duties</caption><tr><th colspan=2>Part<th>Duty<tr><td rowspan=2>Door<td>Lock<td>It MUST shut.<tr><td>Seal<td>It MUST fit.</table>
    <ol type=a><li>Load it.<li>You MUST fire it.</ol><p>See <a href="#gone">step (b)</a>.`;
  return visit(`${project({ "spec.html": standard }).report()}#view:standard`, {}, async (page) => {
    const left = async (words) => (await page.locator(`.part :is(th, td):has-text('${words}')`).boundingBox()).x;
    assert.deepEqual([await left("MUST shut"), await left("MUST fit")], [await left("Duty"), await left("Duty")]);
    assert.match(await page.innerText("caption"), /Duties/);
    assert.match(await page.$eval(".part ol", (list) => getComputedStyle(list).listStyleType), /^lower-(alpha|latin)$/);
    assert.deepEqual(await shown(page, ".part a:not(.label)"), []);
  });
});

test("a change shows its words, the old wording and links, under an address that stays", async () => {
  const standard = (days) => `# Pots\n\n${"It is an old craft. ".repeat(50)}Clay rests ${days} days.\n\nA lid MUST fit.\n\n# Kilns\n\nA kiln MUST cool for ${days} days.\n`;
  const { run, report, scratch } = project({ "STANDARD.md": standard("two") });
  run("set", "lid", "kiln", "--disposition", "manual", "--note", "By eye.");
  scratch.write("STANDARD.md", standard("three"));
  let address;
  await visit(`${report()}#view:findings`, {}, async (page) => {
    assert.match(await page.innerText(".finding:has-text('changed-clause')"), /Change\s+.*two three days.\s+Was\s+A kiln MUST cool for two days/);
    assert.match(await page.innerText(".finding:has-text('changed-context')"), /Clay rests three days/);
    await page.click(".finding a:text-is('changed-context')");
    address = page.url();
    await page.click(".finding a:text-is('A lid MUST fit.')");
    assert.deepEqual(await shown(page, "mark.current"), ["A lid MUST fit."]);
  });
  scratch.write("STANDARD.md", `# Fans\n\nA fan MUST run.\n\n${standard("three")}`);
  report();
  await visit(address, {}, async (page) => assert.match(await page.innerText(".finding.current"), /changed-context/));
});

test("a failed test shows in the text, and the report names its results", () => {
  const { run, report, scratch } = project({ "STANDARD.md": "A door MUST lock.\n", "tests/a.rs": "#[test]\nfn locks() {}\n" });
  run("set", "door", "--disposition", "tested", "--test", "locks");
  scratch.write("junit.xml", `<testsuite><testcase name="locks"><failure/></testcase></testsuite>`);
  const url = report();
  run("report", "-o", "report.html", "--junit", "junit.xml");
  return visit(url, {}, async (page) => {
    assert.match(await page.innerText(".origin"), /junit.xml, written at \d{4}-/);
    await page.click(".legend a:text-is('not passed')");
    await page.click("nav a:text-is('Standard')");
    assert.deepEqual([await shown(page, "mark.is-gap"), await shown(page, ".part .label")], [["A door MUST lock."], ["test failed"]]);
  });
});

/** Three RFCs whose sections differ much in height, and a check for each of some clauses. */
function long() {
  const section = (rfc) => (n) => `${n + 1}.  Part\n\n${"   Clay is old.\n\n".repeat((n * 7) % 60)}   Shelf s${rfc}x${n} MUST fit.\n\n`;
  const files = Object.fromEntries([0, 1, 2].map((rfc) => [`spec/rfc${rfc}.txt`, [...Array(60).keys()].map(section(rfc)).join("")]));
  const checks = [...Array(80).keys()].map((n) => ({ id: `K${n}`, title: "A shelf ".repeat(1 + ((n * 13) % 70)) }));
  const { run, report } = project({ ...files, "catalogue.json": JSON.stringify({ checks }) });
  const clauses = JSON.parse(run("report")).clauses.map((clause) => clause.id);
  run("set", clauses[150], "--disposition", "checked", "--check", "K60");
  return { url: report(), clauses };
}

/** Waits until the page has stopped scrolling. */
const topOf = async (page, selector) => (await page.waitForFunction(() => !settling), (await page.locator(selector).first().boundingBox()).y);

for (const scheme of ["file", "http"]) {
  test(`Back and a reload return to the reader's place, from ${scheme}://`, async (context) => {
    let { url, clauses } = long();
    if (scheme === "http") {
      const html = readFileSync(new URL(url));
      const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(html)).listen(0, "127.0.0.1");
      context.after(() => (server.closeAllConnections(), server.close()));
      await once(server, "listening");
      url = `http://127.0.0.1:${server.address().port}/report.html`;
    }
    await visit(`${url}#view:checks`, {}, async (page) => {
      const check = "[id='check:K60']";
      await page.$eval(check, (card) => settle(card, 300));
      await page.hover(`${check} a.label`);
      const before = await topOf(page, check);
      await page.click(`${check} a.label`);
      await page.goBack();
      const after = await topOf(page, check);
      assert.ok(before > 0 && before < 800 && Math.abs(after - before) < 3, `from ${before} to ${after}`);
      for (const clause of clauses.filter((_, index) => index % 31 === 5)) {
        await page.goto(`${url}#${clause}`);
        await page.reload();
        const top = await topOf(page, "mark.current");
        assert.ok(top > 60 && top < 450, `${clause} is at ${top}`);
      }
    });
  });
}
