#!/usr/bin/env node
// Starts the binary of the package that npm picked for this platform, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { version } = require("./package.json");

const COULD_NOT_WORK = 2;
const isWindows = process.platform === "win32";
// A Windows console hands Ctrl-C to the binary itself.
const forwarded = isWindows ? [] : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
const platformPackage = `@mustcov/${process.platform}-${process.arch}`;

function refuse(cause, help) {
  console.error(`error: ${cause}\n  = help: ${help}`);
  process.exit(COULD_NOT_WORK);
}

function findBinary() {
  try {
    return require.resolve(`${platformPackage}/mustcov${isWindows ? ".exe" : ""}`);
  } catch {
    return refuse(
      `mustcov's binary is in the package ${platformPackage}, which is not installed`,
      `install version ${version} of it, without \`--omit=optional\`; if there is none, build mustcov with Cargo`,
    );
  }
}

// The handlers come first, or a signal could end the launcher and leave the binary running.
for (const signal of forwarded) {
  process.on(signal, () => child.kill(signal));
}
const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

child.on("error", (error) => refuse(`cannot start mustcov: ${error.message}`, `install ${platformPackage} again`));
child.on("exit", (code, signal) => {
  if (signal === null) {
    process.exit(code);
  }
  // Node survives a few signals, such as SIGPIPE. It then ends with the code that a shell would give.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
