// The steps of a release, against scripts that stand in for gh, npm and cargo and refuse what those refuse.
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { Folder, ROOT } from "./scratch.mjs";

/** Each logs what it changes, and fails once at the change that the file `failure` names. */
const CHANGE = `change() { if [ "$(cat failure)" = "$1" ]; then : > failure; exit 1; fi; echo "$*" >> log; }`;
const TOOLS = {
  gh: `case $2 in
    view) test -e release && cat release ;;
    create) test ! -e release && change create "$@" && echo true > release ;;
    upload) change upload ;;
    edit) change edit && echo false > release ;;
  esac`,
  npm: `case $1 in
    view) grep -qs "^npm-$(echo "\${2%@*}" | tr -d @ | tr / -) " log && echo "\${2##*@}" ;;
    publish) name=$(basename "$6" | sed 's/-[0-9].*//'); ! grep -qs "^npm-$name " log && change "npm-$name" "$5" ;;
  esac`,
  cargo: `case $1 in
    info) grep -qs ^crate log ;;
    publish) ! grep -qs ^crate log && change crate ;;
  esac`,
};
const STEPS = ["github", "npm", "cargo"].map((step) => `bash '${ROOT}/packaging/publish.sh' ${step}`).join("\n");

function runner(version, failure) {
  const folder = new Folder({ failure }, { GITHUB_REF_NAME: `v${version}` });
  folder.env.PATH = join(folder.path, "bin") + delimiter + process.env.PATH;
  for (const [name, script] of Object.entries(TOOLS)) folder.write(`bin/${name}`, `#!/bin/sh\n${CHANGE}\n${script}\n`);
  folder.ok("chmod +x bin/* && mkdir -p target/dist");
  for (const [name, file] of [["mustcov", "mustcov"], ["@mustcov/linux", "mustcov-linux"]]) {
    folder.write("package/package.json", JSON.stringify({ name }));
    folder.ok(`tar -czf target/dist/${file}-${version}.tgz package`);
  }
  return folder;
}

const CHANGES = ["create", "upload", "edit", "npm-mustcov-linux", "npm-mustcov", "crate"];

for (const failure of CHANGES) {
  test(`a release that stops at ${failure} can be run again`, () => {
    const folder = runner("1.0.0", failure);
    folder.exits(1, STEPS);
    folder.ok(STEPS);
    const log = folder.read("log");
    assert.deepEqual([...new Set(log.match(/^\S+/gm))], CHANGES);
    assert.doesNotMatch(log, /--prerelease|next/);
    folder.ok(STEPS);
    assert.equal(folder.read("log"), log);
  });
}

test("a prerelease does not become the latest", () => {
  const folder = runner("1.0.0-rc.1", "");
  folder.ok(STEPS);
  assert.match(folder.read("log"), /--prerelease[^]*npm-mustcov-linux next\nnpm-mustcov next/);
});
