// Pastes each recipe of docs/ci.md into a project, and runs it. MUSTCOV names the binary.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { Folder, ROOT, SHARED_BUILD, STANDARD } from "./scratch.mjs";

const INSTALLED = { PATH: dirname(process.env.MUSTCOV) + delimiter + process.env.PATH };
const MANUAL = readFileSync(join(ROOT, "docs/ci.md"), "utf8");
const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

/** The code blocks under a heading of the manual. */
const recipes = (heading) => [...MANUAL.split(`\n## ${heading}\n`)[1].split("\n## ")[0].matchAll(/```\w+\n([^]*?)```/g)].map((block) => block[1]);

function initialised(files, env) {
  const project = new Folder({ "STANDARD.md": STANDARD, ...files }, env);
  project.ok(`'${process.env.MUSTCOV}' init`);
  return project;
}

/** A fresh project passes the guard but not the release gate, since its clause is unreviewed. */
function guards(project, { update, check, release, failure }) {
  project.write("generated/standard-coverage.md", "");
  assert.match(project.exits(failure, check), /stale-page/);
  project.ok(update);
  project.ok(check);
  assert.match(project.exits(failure, release), /error\[unreviewed-clauses]/);
}

const MAKE = { update: "make update-masters", check: "make masters-check", release: "make prepublish", failure: 2 };

test("npm", () => {
  const project = initialised({ "package.json": recipes("npm")[0] }, INSTALLED);
  const release = "npm run prepublishOnly";
  guards(project, { update: "npm run update-masters", check: "npm run masters-check", release, failure: 1 });
});

test("Python", () => {
  const project = initialised({ Makefile: recipes("make")[0], "tests/test_standard.py": recipes("Python")[0] }, INSTALLED);
  guards(project, MAKE);
  project.ok("pytest");
  project.drift();
  assert.match(project.exits(1, "pytest"), /unmapped-clause/);
});

test("Cargo", () => {
  const files = { "Cargo.toml": manifest("kiln"), "src/lib.rs": "", "tests/standard.rs": recipes("A Rust test")[0] };
  const project = initialised(files, SHARED_BUILD);
  project.ok(`cp '${ROOT}/Cargo.lock' . && cargo add --dev --no-default-features --path '${ROOT}' && cargo test`);
  project.drift();
  assert.match(project.exits(101, "cargo test"), /unmapped-clause/);
});

test("an xtask, where mustcov is not installed", () => {
  const [whole, alias, oneTask] = recipes("xtask");
  const files = { "Cargo.toml": `[workspace]\nmembers = ["xtask"]\n`, "xtask/Cargo.toml": manifest("xtask"), ".cargo/config.toml": alias };
  const project = initialised({ ...files, "xtask/src/main.rs": whole }, SHARED_BUILD);
  project.ok(`cp '${ROOT}/Cargo.lock' . && cargo add --package xtask --path '${ROOT}' && cargo xtask check`);
  project.write("xtask/src/main.rs", `fn main() {\n${oneTask}}\n`);
  project.write("Makefile", recipes("make")[0].replaceAll("mustcov", "cargo xtask mustcov"));
  guards(project, MAKE);
});
