// The launcher, in a real node_modules folder. A shell script stands in for the binary.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

const PLATFORM_PACKAGE = `intel-query-${process.platform}-${process.arch}`;
const MUSL = `Object.defineProperty(process, "platform", { value: "linux" });
  process.report.getReport = () => ({ header: {} });`;
const scratch = mkdtempSync(join(tmpdir(), "launcher é "));
after(() => rmSync(scratch, { recursive: true }));

/**
 * @param {string} [script] The binary. With none, the platform's package is left out.
 * @returns {{launcher: string, binary: string}}
 */
function install(script) {
  const modules = join(mkdtempSync(join(scratch, "project")), "node_modules");
  cpSync(new URL("../intel-query", import.meta.url), join(modules, "intel-query"), { recursive: true });
  const binary = join(modules, PLATFORM_PACKAGE, "bin/intel-query");
  if (script !== undefined) {
    mkdirSync(dirname(binary), { recursive: true });
    writeFileSync(binary, script, { mode: 0o755 });
  }
  return { launcher: join(modules, "intel-query/bin/intel-query.js"), binary };
}

/**
 * @param {string} launcher
 * @param {RegExp} message
 * @param {string} [disguise] Code that makes Node look as it does on another system.
 */
function assertFails(launcher, message, disguise = "") {
  const preload = `data:text/javascript,${encodeURIComponent(disguise)}`;
  const ran = spawnSync(process.execPath, ["--import", preload, launcher], { encoding: "utf8" });
  assert.match(ran.stderr, message);
  assert.equal(ran.stdout, "");
  assert.equal(ran.status, 1);
}

test("arguments, streams and the exit code pass through", () => {
  const { launcher } = install(`#!/bin/sh\nprintf '[%s]' "$@"; cat; echo warning >&2; exit 3`);
  const ran = spawnSync(launcher, ["a b", "", "$HOME", "--version"], { input: "é\r\n", encoding: "utf8" });
  assert.equal(ran.stdout, "[a b][][$HOME][--version]é\r\n");
  assert.equal(ran.stderr, "warning\n");
  assert.equal(ran.status, 3);
});

for (const name of ["HUP", "INT", "QUIT", "TERM"]) {
  test(`SIG${name} reaches the binary, and the launcher waits for it`, async () => {
    const { launcher } = install(
      `#!/bin/sh\ntrap 'exit 7' ${name}; echo ready; for _ in $(seq 200); do sleep 0.1; done`,
    );
    const child = spawn(launcher);
    await once(child.stdout, "data");
    child.kill(`SIG${name}`);
    assert.deepEqual(await once(child, "exit"), [7, null]);
  });
}

test("the signal that ends the binary ends the launcher", () => {
  for (const name of ["TERM", "KILL"]) {
    const { launcher } = install(`#!/bin/sh\nkill -${name} $$`);
    assert.equal(spawnSync(launcher).signal, `SIG${name}`);
  }
});

test("a signal that Node ignores gives a shell's exit code", () => {
  const { launcher } = install("#!/bin/sh\nkill -PIPE $$");
  assert.equal(spawnSync(launcher).status, 141);
});

test("a missing platform package is named", () => {
  assertFails(install().launcher, new RegExp(`${PLATFORM_PACKAGE}, which has the binary, is not installed`));
});

test("a binary that can't be started is named", () => {
  const { launcher, binary } = install("#!/bin/sh");
  chmodSync(binary, 0o644);
  assertFails(launcher, /bin\/intel-query EACCES; install .* again/);
});

test("an unsupported platform is named", () => {
  const { launcher } = install();
  assertFails(launcher, /no binary for \w+ on s390x/, `Object.defineProperty(process, "arch", { value: "s390x" })`);
  assertFails(launcher, /no binary for Windows/, `Object.defineProperty(process, "platform", { value: "win32" })`);
});

test("musl is named, whether or not the platform package was installed", () => {
  assertFails(install().launcher, /needs glibc.*musl/, MUSL);
  // On musl the binary's loader is missing, as this script's interpreter is.
  assertFails(install("#!/no/such/loader").launcher, /needs glibc.*musl/, MUSL);
});
