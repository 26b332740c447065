// The pages and schemas, held to the programs that read them. MUSTCOV names the binary.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { evaluate } from "@mdx-js/mdx";
import Ajv from "ajv";
import { Liquid } from "liquidjs";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import { parse } from "smol-toml";
import { Folder, ROOT } from "./scratch.mjs";

const AWKWARD = "{id} <b> {{ a }} {% b %} n < 3";
const TEMPLATES = ["standard-coverage", "audit-master", "implement-master", "summary", "matrix"];

/** Every built-in page of a project whose every text is awkward. */
function pages(extension, intro = "import {x} <y>") {
  const page = (name) => `[[page]]\ntemplate = "${name}"\noutput = "site/${name}.${extension}"\nintro = "${intro}"
front-matter = { title = "Kiln: ${name}", sidebar = { order = 2 }, tags = ["a", "no"], date = 2030-01-02 }\n`;
  const quoted = `${AWKWARD.replaceAll("<", "\\<")} \`${AWKWARD}\` <https://example.org/{a}>`;
  const folder = new Folder({
    "mustcov.toml": `standard = [{ path = "S.md" }]\nregistry = [{ kind = "catalogue", path = "c.json" }]\n${TEMPLATES.map(page).join("")}`,
    "S.md": `# Lids ${quoted}\n\nA lid MUST match ${quoted}.\n`,
    "c.json": JSON.stringify({ checks: [{ id: "K1", title: AWKWARD, passes: quoted }, { id: "K2", instruction: `export ${AWKWARD}\n\nAnd so on.` }] }),
  });
  folder.ok(`$MUSTCOV accept --new; $MUSTCOV set S.md:3 --disposition checked --check K1 --note '${AWKWARD}'; $MUSTCOV update; $MUSTCOV check`);
  return { folder, texts: TEMPLATES.map((name) => folder.read(`site/${name}.${extension}`)) };
}

test("MDX compiles and runs each page, and shows the text as it was", async () => {
  const jsx = (_, { children }) => [children].flat().join("");
  const shown = [];
  for (const page of pages("mdx").texts) {
    const compiled = await evaluate(page, { jsx, jsxs: jsx, Fragment: "fragment", remarkPlugins: [remarkFrontmatter, remarkGfm] });
    shown.push(compiled.default({}));
  }
  assert.ok(shown[0].includes(`A lid MUST match ${AWKWARD} ${AWKWARD} https://example.org/{a}.`), shown[0]);
  assert.ok(shown[1].includes(`export ${AWKWARD}`), shown[1]);
  assert.ok(shown.every((text) => text.includes("import {x} <y>")));
});

test("Liquid leaves each page as it is, and so do Prettier and markdownlint", async () => {
  const { folder, texts } = pages("md", "Not even {% endraw %} {{ ends }} it.");
  for (const page of texts) {
    assert.equal(await new Liquid().parseAndRender(page), page.replace("<!-- {% raw %}", "<!-- ").replace("{% endraw %} -->", " -->"));
  }
  assert.ok(texts[0].includes("{{ a }}"));
  const bin = join(ROOT, ".ci/node_modules/.bin");
  folder.ok(`${bin}/prettier --check site; ${bin}/markdownlint --disable MD013 -- site`);
});

test("real configs, ledgers and reports fit their schemas", () => {
  const here = new Folder();
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const fits = Object.fromEntries(["config", "ledger", "report"].map((name) => [name, ajv.compile(JSON.parse(here.ok(`$MUSTCOV schema ${name}`)))]));
  const examples = readdirSync(join(ROOT, "examples")).map((name) => `examples/${name}`);
  const migrated = ["format-1", "format-2"].map((name) => {
    here.ok(`cp -r '${join(ROOT, "tests/fixtures", name)}' . && { $MUSTCOV -C ${name} migrate || [ $? = 1 ]; }`);
    return here.ok(`cd ${name} && pwd`).trim();
  });
  for (const project of [ROOT, ...examples.map((name) => join(ROOT, name)), ...migrated]) {
    const toml = (name) => parse(readFileSync(join(project, name), "utf8"));
    const config = toml("mustcov.toml");
    const files = { config, ledger: toml(config.ledger ?? "mustcov.ledger.toml"), report: JSON.parse(here.ok(`$MUSTCOV -C '${project}' report`)) };
    for (const [name, value] of Object.entries(files)) assert.ok(fits[name](value), `${project}: ${name}: ${ajv.errorsText(fits[name].errors)}`);
  }
  assert.ok(!fits.ledger({ clause: [{ id: "a" }] }));
});
