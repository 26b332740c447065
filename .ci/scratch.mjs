// Throwaway projects for the tests in this folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const STANDARD = "# Pottery\n\nClay MUST be wedged.\n";
// One folder and one profile for every build, so that the crates are compiled once.
export const SHARED_BUILD = { CARGO_TARGET_DIR: join(ROOT, "target/installed"), CARGO_PROFILE_DEV_DEBUG: "false" };

const scratch = mkdtempSync(join(tmpdir(), "mustcov-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export class Folder {
  constructor(files = {}, env = {}) {
    this.path = mkdtempSync(join(scratch, "project-"));
    this.env = { ...process.env, NO_COLOR: "1", ...env };
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  write(name, text) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  read(name) {
    return readFileSync(join(this.path, name), "utf8");
  }

  /** Both streams of a shell command that has to end with this code. */
  exits(code, line, env = {}) {
    const options = { cwd: this.path, env: { ...this.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-ec", line], options);
    assert.equal(status, code, `${line}\n${stdout}${stderr}`);
    return stdout + stderr;
  }

  ok(line, env) {
    return this.exits(0, line, env);
  }

  /** Adds a rule that the ledger lacks. */
  drift() {
    this.write("STANDARD.md", `${STANDARD}A kiln MUST cool.\n`);
  }
}
