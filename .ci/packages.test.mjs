// Each way to install mustcov, from what `cargo xtask dist` left in target/dist.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { Folder, ROOT, SHARED_BUILD, STANDARD } from "./scratch.mjs";

const DIST = join(ROOT, "target/dist");
const WITHOUT_RUST = {
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !["cargo", "mustcov"].some((program) => existsSync(join(folder, program))))
    .join(delimiter),
};

function doesTheMainJob(project, mustcov) {
  project.write("STANDARD.md", STANDARD);
  project.ok(`${mustcov} init`);
  project.write("generated/standard-coverage.md", "");
  project.ok(`${mustcov} update`);
  assert.match(project.read("generated/standard-coverage.md"), /Clay MUST be wedged/);
  project.drift();
  assert.match(project.exits(1, `${mustcov} check`), /unmapped-clause/);
}

test("the archive matches its checksum, and holds the binary, the licences and the completions", () => {
  const project = new Folder({}, WITHOUT_RUST);
  project.ok(`cp '${DIST}'/*.tar.gz* . && sha256sum --check ./*.sha256`);
  const listing = project.ok("mkdir .bin && tar -xvzf ./*.tar.gz --strip-components 1 -C .bin");
  for (const file of ["LICENSE-MIT", "LICENSE-APACHE", "completions/mustcov.bash", "completions/_mustcov"]) {
    assert.ok(listing.includes(file), listing);
  }
  assert.match(project.read(".bin/LICENSE-THIRD-PARTY"), /^regex [\d.]+: MIT[^]*^==== .*\bregex\b[^]*Permission is hereby granted/m);
  assert.doesNotMatch(project.read(".bin/LICENSE-THIRD-PARTY"), /^proptest /m);
  doesTheMainJob(project, ".bin/mustcov");
});

test("the wheel works in a fresh virtual environment", () => {
  const project = new Folder({}, WITHOUT_RUST);
  project.exits(1, "command -v cargo || exit 1");
  project.ok(`python3 -m venv .venv && .venv/bin/pip install --no-index --find-links '${DIST}' mustcov`);
  project.ok("find .venv -name LICENSE-THIRD-PARTY | grep mustcov");
  doesTheMainJob(project, ".venv/bin/mustcov");
});

describe("the npm packages", () => {
  const project = new Folder({ "package.json": "{}" }, WITHOUT_RUST);
  const launcher = join(project.path, "node_modules/.bin/mustcov");
  before(() => project.ok(`npm install --save-dev --ignore-scripts --no-audit '${DIST}'/*.tgz`));

  test("work in a fresh project, also from its lock file", () => {
    project.ok("rm -r node_modules && npm ci --ignore-scripts --no-audit");
    project.ok("ls node_modules/@mustcov/*/LICENSE-THIRD-PARTY");
    doesTheMainJob(project, "npx --no mustcov");
  });

  test("pass on a refusal's exit code, and standard input", () => {
    project.exits(2, `${launcher} extract gone.md`);
    assert.match(project.ok(`echo 'A lid MUST fit.' | ${launcher} extract -`), /A lid MUST fit/);
  });

  function startAudit(tool) {
    const audited = new Folder({
      "mustcov.toml": `[[registry]]\nkind = "catalogue"\npath = "c.json"\n[tools.t]\nrun = ["sh", "tool.sh"]\n`,
      "c.json": `{"checks": [{"id": "P1", "tool": "t"}]}`,
      "tool.sh": tool,
    });
    audited.ok("mkfifo started");
    return { audited, child: spawn(launcher, ["audit", "."], { cwd: audited.path, stdio: "ignore" }) };
  }

  test("pass a signal to the binary, which ends its tool and exits with 2", async () => {
    const { audited, child } = startAudit("echo > started; sleep 600");
    audited.ok("timeout 60 cat started");
    child.kill("SIGTERM");
    assert.deepEqual(await once(child, "exit"), [2, null]);
  });

  test("end by the signal that ended the binary", async () => {
    const { child } = startAudit("kill -KILL $PPID");
    assert.deepEqual(await once(child, "exit"), [null, "SIGKILL"]);
  });

  test("name the platform's package when it is missing", () => {
    project.ok("rm -r node_modules/@mustcov");
    assert.match(project.exits(2, `${launcher} check`), /@mustcov\/linux-\w+, which is not installed/);
  });
});

test("cargo installs it from the package", () => {
  const project = new Folder({}, SHARED_BUILD);
  project.ok(`cargo package --manifest-path '${ROOT}/Cargo.toml' --package mustcov --locked --allow-dirty --no-verify`);
  project.ok(`mkdir .crate && tar -xzf "$CARGO_TARGET_DIR"/package/mustcov-*.crate --strip-components 1 -C .crate`);
  project.ok("cargo install --debug --locked --path .crate --root .root");
  doesTheMainJob(project, ".root/bin/mustcov");
});

test("cargo installs it from a git URL", () => {
  const repository = new Folder();
  repository.ok(`git init --quiet && git --work-tree '${ROOT}' add --all`);
  repository.ok("git -c user.name=Test -c user.email=test@example.org commit --quiet --message Copy");
  const project = new Folder({}, SHARED_BUILD);
  project.ok(`cargo install --debug --locked --git 'file://${repository.path}' --root .root mustcov`);
  doesTheMainJob(project, ".root/bin/mustcov");
});

describe("the action's steps", () => {
  const archive = readdirSync(DIST).find((file) => file.endsWith(".tar.gz"));
  const tag = `v${archive.split("-")[1]}`;
  const step = (name) => `bash '${ROOT}/packaging/action.sh' ${name}`;

  /** A job on a runner, whose GitHub is a folder with one release in it. */
  function job(ref) {
    const runner = new Folder({ path: "", output: "" });
    const release = join(runner.path, "github/kiln/mustcov/releases/download", tag);
    runner.ok(`mkdir -p '${release}' && cp '${DIST}'/*.tar.gz* '${release}'`);
    const checkout = new Folder(
      { "rust-toolchain.toml": `[toolchain]\nchannel = "1.0.0"\n` },
      {
        RUNNER_TEMP: runner.path,
        RUNNER_OS: "Linux",
        RUNNER_ARCH: process.arch.toUpperCase(),
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_SERVER_URL: `file://${runner.path}/github`,
        GITHUB_PATH: join(runner.path, "path"),
        GITHUB_OUTPUT: join(runner.path, "output"),
        REPOSITORY: "kiln/mustcov",
        REF: ref,
      },
    );
    return { runner, checkout, release };
  }

  test("download a release, and check with its results", () => {
    const { runner, checkout } = job(tag);
    checkout.ok(step("download"), WITHOUT_RUST);
    assert.equal(runner.read("output"), "");
    const inputs = { PATH: runner.read("path").trim() + delimiter + WITHOUT_RUST.PATH, RUN: "false", JUNIT: "" };
    checkout.write("STANDARD.md", STANDARD);
    checkout.ok("mustcov init", inputs);
    checkout.ok(step("check"), { ...inputs, RELEASE: "false" });
    assert.match(checkout.exits(1, step("check"), { ...inputs, RELEASE: "true" }), /::error .*unreviewed/);
    assert.match(checkout.exits(2, step("check"), { ...inputs, RELEASE: "yes" }), /true or false/);
    assert.match(checkout.exits(2, step("check"), { ...inputs, RELEASE: "false", JUNIT: "no such.xml\n" }), /no such/);
  });

  test("refuse an archive that differs from its checksum", () => {
    const { checkout, release } = job(tag);
    checkout.ok(`echo >> '${release}/${archive}'`);
    assert.match(checkout.exits(1, step("download")), /FAILED/);
  });

  test("build what has no release, outside the checkout", () => {
    const { runner, checkout } = job("main");
    checkout.ok(step("download"));
    assert.match(runner.read("output"), /^source=[0-9a-f]{64}\n$/);
    runner.write("bin/cargo", '#!/bin/sh\necho "$PWD $RUSTUP_TOOLCHAIN $1"\n');
    runner.ok("chmod +x bin/cargo");
    const called = checkout.ok(step("build"), { PATH: join(runner.path, "bin") + delimiter + WITHOUT_RUST.PATH });
    assert.equal(called, `${dirname(runner.read("path"))} stable install\n`);
  });
});
