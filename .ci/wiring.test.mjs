// Pastes each snippet that `init` prints into its project, and runs it. MUSTCOV names the binary.
import assert from "node:assert/strict";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { Folder, ROOT, SHARED_BUILD, STANDARD } from "./scratch.mjs";

const INSTALLED = { PATH: dirname(process.env.MUSTCOV) + delimiter + process.env.PATH };
const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

/** Runs `init`, and returns the project with a way to find a snippet by a part of its title. */
function initialised(files, env) {
  const project = new Folder({ "STANDARD.md": STANDARD, ...files }, env);
  const parts = project.ok(`'${process.env.MUSTCOV}' init`).split(/\n\n([A-Z].*:)\n\n/);
  const snippet = (title) => {
    const index = parts.findIndex((part, index) => index % 2 === 1 && part.includes(title));
    assert.notEqual(index, -1, parts.join("\n"));
    return `${parts[index + 1].trimEnd()}\n`;
  };
  return { project, snippet };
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
  const { project, snippet } = initialised({ "package.json": "{}" }, INSTALLED);
  project.write("package.json", `{"name": "kiln", "version": "1.0.0", "scripts": {${snippet("scripts")}}}`);
  const release = "npm run prepublishOnly";
  guards(project, { update: "npm run update-masters", check: "npm run masters-check", release, failure: 1 });
});

test("Python", () => {
  const { project, snippet } = initialised({ "pyproject.toml": "" }, INSTALLED);
  project.write("Makefile", snippet("Makefile"));
  project.write("tests/test_standard.py", snippet("tests/test_standard.py"));
  guards(project, MAKE);
  project.ok("pytest");
  project.drift();
  assert.match(project.exits(1, "pytest"), /unmapped-clause/);
});

test("Cargo", () => {
  const files = { "Cargo.toml": manifest("kiln"), "src/lib.rs": "" };
  const { project, snippet } = initialised(files, { ...INSTALLED, ...SHARED_BUILD });
  project.ok(snippet("Add the library"));
  project.write("tests/standard.rs", snippet("tests/standard.rs"));
  project.write("Makefile", snippet("Makefile"));
  project.ok(`cp '${ROOT}/Cargo.lock' .`);
  guards(project, MAKE);
  project.ok("cargo test");
  project.drift();
  assert.match(project.exits(101, "cargo test"), /unmapped-clause/);
});

test("Cargo with an xtask, where mustcov is not installed", () => {
  const files = {
    "Cargo.toml": `[workspace]\nmembers = ["xtask"]\n`,
    "xtask/Cargo.toml": manifest("xtask"),
    "xtask/src/main.rs": "fn main() {}\n",
  };
  const { project, snippet } = initialised(files, SHARED_BUILD);
  project.ok(snippet("Add the library"));
  project.write("xtask/src/main.rs", `fn main() {\n${snippet("xtask/src/main.rs")}}\n`);
  project.write(".cargo/config.toml", snippet(".cargo/config.toml"));
  project.write("Makefile", snippet("Makefile"));
  project.ok(`cp '${ROOT}/Cargo.lock' .`);
  guards(project, MAKE);
});
