#!/usr/bin/env node
// Runs the binary of this platform's package, with this process's arguments, streams and signals.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);
const PLATFORM_PACKAGE = `intel-query-${process.platform}-${process.arch}`;
const FROM_SOURCE = "build it from source, as docs/install.md in its repository says";
/** The exit code of the binary, too, when it has no answer. */
const UNAVAILABLE = 1;
/** @type {NodeJS.Signals[]} */
const PASSED_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];

/**
 * A report is slow to make, so this is asked only after a failure.
 * @returns {boolean}
 */
function lacksGlibc() {
  if (process.platform !== "linux") {
    return false;
  }
  const report = /** @type {{header: {glibcVersionRuntime?: string}}} */ (process.report.getReport());
  return report.header.glibcVersionRuntime === undefined;
}

/**
 * Says why the binary can't run, and exits.
 * @param {string} cause What to say if the platform is one that has a binary.
 * @returns {never}
 */
function fail(cause) {
  /** @type {{optionalDependencies: Record<string, string>}} */
  const manifest = require("../package.json");
  let message = cause;
  if (process.platform === "win32") {
    message = "there is no binary for Windows; install it in WSL";
  } else if (!(PLATFORM_PACKAGE in manifest.optionalDependencies)) {
    message = `there is no binary for ${process.platform} on ${process.arch}; ${FROM_SOURCE}`;
  } else if (lacksGlibc()) {
    message = `the binary needs glibc, and this system has another C library, such as musl; use a system with glibc, or ${FROM_SOURCE}`;
  }
  console.error(`intel-query: ${message}`);
  process.exit(UNAVAILABLE);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`${PLATFORM_PACKAGE}/bin/intel-query`);
  } catch {
    return fail(
      `the package ${PLATFORM_PACKAGE}, which has the binary, is not installed; install both packages on this machine, without --omit=optional`,
    );
  }
}

/**
 * Ends this process as the binary ended.
 * @param {number | null} code
 * @param {NodeJS.Signals | null} signal
 */
function endLike(code, signal) {
  if (signal === null) {
    process.exit(code);
  }
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node ignores some signals, such as SIGPIPE. This is the code that a shell gives for one.
  process.exit(128 + constants.signals[signal]);
}

const binary = findBinary();
// The handlers come first, or an early signal would end this process and leave the binary running.
for (const signal of PASSED_SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`${error.message}; install ${PLATFORM_PACKAGE} again`));
child.on("exit", endLike);
