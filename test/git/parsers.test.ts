// The parsers that we wrote, on damaged and random input: a typed error or the right answer.
import { describe, expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { LensError } from "../../src/base/errors.ts";
import { Job } from "../../src/base/job.ts";
import { resolveCommit } from "../../src/git/history/revisions.ts";
import { Repositories } from "../../src/git/repositories.ts";
import { parseConfig } from "../../src/git/storage/config-file.ts";
import { applyDelta } from "../../src/git/storage/delta.ts";
import { git } from "../support/git.ts";
import { scratchDir } from "../support/scratch.ts";
import { hasReftable, makeHistory, run } from "./support.ts";

const REFUSED = Symbol("refused");

function orRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof LensError) return REFUSED;
    throw error;
  }
}

function inRepository(dir, read) {
  const repositories = new Repositories({ isInsideRoots: () => true });
  try {
    return orRefused(() => read(repositories.open(new Job(), dir)));
  } finally {
    repositories.close();
  }
}

/** Damages `file` in many ways. With `isChecked`, whatever is not refused must equal the undamaged answer. */
function mutate(dir, file, read, { isChecked }) {
  const [path, right] = [join(dir, ".git", file), inRepository(dir, read)];
  const original = readFileSync(path);
  const place = fc.nat(original.length - 1);
  const damage = fc.record({
    bytes: fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 }),
    cut: fc.option(place, { freq: 2 }),
  });
  let refusals = 0;
  chmodSync(path, 0o644);
  const survives = ({ bytes, cut }) => {
    const damaged = Buffer.from(original);
    for (const [at, byte] of bytes) damaged[at] = byte;
    writeFileSync(path, damaged.subarray(0, cut ?? undefined));
    const answer = inRepository(dir, read);
    if (answer === REFUSED) refusals++;
    else if (isChecked) expect(answer).toEqual(right);
  };
  expect(right).not.toBe(REFUSED);
  fc.assert(fc.property(damage, survives), { seed: 1, numRuns: 250 });
  writeFileSync(path, original);
  expect(refusals).toBeGreaterThan(0);
}

describe("damaged files", () => {
  const readIndex = ({ index }) => index.entries.map(({ path, oid, mode }) => [path, oid, mode]);

  test.each(["--index-version=2", "--index-version=4", "--split-index"])(
    "index %s, with and without its checksum",
    (flag) => {
      const dir = makeHistory(scratchDir());
      run(dir, `update-index ${flag}`, "rm -q --cached b.txt", "update-index --chmod=+x a.txt");
      mutate(dir, "index", readIndex, { isChecked: true });
      const bytes = readFileSync(join(dir, ".git/index"));
      writeFileSync(join(dir, ".git/index"), bytes.fill(0, bytes.length - 20));
      mutate(dir, "index", readIndex, { isChecked: false });
    },
  );

  test("loose objects, packs, their indexes and packed refs", () => {
    const dir = makeHistory(scratchDir());
    const oids = run(dir, "cat-file --batch-all-objects --batch-check=%(objectname)").split("\n");
    const readAll = ({ objects }) => oids.map((oid) => objects.read(oid).content.toString("latin1"));
    mutate(dir, `objects/${oids[0].slice(0, 2)}/${oids[0].slice(2)}`, ({ objects }) => objects.read(oids[0]).content, {
      isChecked: true,
    });
    run(dir, "gc -q --aggressive");
    for (const name of readdirSync(join(dir, ".git/objects/pack")).filter((name) => /\.(pack|idx)$/.test(name))) {
      mutate(dir, `objects/pack/${name}`, readAll, { isChecked: true });
    }
    mutate(dir, "packed-refs", ({ refs }) => refs.list("refs/"), { isChecked: false });
  });

  test.skipIf(!hasReftable)("reftables", () => {
    const dir = makeHistory(scratchDir(), ["--ref-format=reftable"]);
    run(dir, "pack-refs");
    const table = readFileSync(join(dir, ".git/reftable/tables.list"), "utf8").trim();
    mutate(dir, `reftable/${table}`, ({ refs }) => [refs.head(), refs.list("refs/"), refs.reflog("HEAD")], {
      isChecked: false,
    });
  });
});

test("a delta gives what its instructions spell, and random bytes never crash it", () => {
  const base = Buffer.from(Array.from({ length: 120 }, (_, n) => n));
  const copy = fc
    .tuple(fc.nat(60), fc.integer({ min: 1, max: 40 }))
    .map(([at, length]) => [[0x91, at, length], [...base.subarray(at, at + length)]]);
  const insert = fc
    .array(fc.nat(255), { minLength: 1, maxLength: 9 })
    .map((bytes) => [[bytes.length, ...bytes], bytes]);
  const spells = (instructions, noise) => {
    const result = Buffer.from(instructions.flatMap(([, output]) => output));
    const delta = [base.length, result.length, ...instructions.flatMap(([code]) => code)];
    expect(applyDelta(base, Buffer.from(delta), 1000)).toEqual(result);
    expect(orRefused(() => applyDelta(base, Buffer.from([...delta, ...noise]), 1000))).toBe(REFUSED);
    expect(
      orRefused(() => applyDelta(base, Buffer.from([base.length, ...noise]), 1000)).length ?? 0,
    ).toBeLessThanOrEqual(1000);
  };
  fc.assert(fc.property(fc.array(fc.oneof(copy, insert), { maxLength: 3 }), fc.uint8Array({ minLength: 1 }), spells), {
    seed: 1,
    numRuns: 1000,
  });
});

test("random config text is read as git reads it, or refused as git refuses it", () => {
  const pieces = [
    "[a]",
    "[A.b]",
    '[a "B \\" \\c"]',
    "\n",
    "\nk",
    "\nK-1 = ",
    "\nk=",
    "\r\n",
    "v",
    "é",
    " ",
    "\t",
    '"',
    '" x "',
    "\\\n",
    "\\n",
    "\\\\",
    "\\q",
    "#",
    ";",
    "=",
    "[",
  ];
  const dir = scratchDir();
  const agrees = (chosen) => {
    const text = `[s]\nfirst = 1${chosen.join("")}`;
    writeFileSync(join(dir, "config"), text);
    const entries = orRefused(() => parseConfig(text));
    const listed = Bun.spawnSync(["git", "config", "--file", "config", "--list", "-z"], { cwd: dir });
    const ours =
      entries === REFUSED
        ? REFUSED
        : entries.map(({ key, value }) => `${key}${value === null ? "" : `\n${value}`}\0`).join("");
    expect(ours).toBe(listed.success ? listed.stdout.toString() : REFUSED);
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), agrees), { seed: 1, numRuns: 250 });
});

test("a random revision names git's commit, or is refused", async () => {
  const dir = makeHistory(scratchDir());
  const name = fc.constantFrom(
    "HEAD",
    "@",
    "main",
    "topic",
    "v1",
    "light",
    "tags/v1",
    "nope",
    run(dir, "rev-parse --short HEAD"),
  );
  const selector = fc.constantFrom("", "", "", "@{1}", "@{u}");
  const suffix = fc.constantFrom("~", "^", "~2", "^2", "^0", "~0", "1", "^{}", "^{commit}", "/", "~99");
  const samples = await fc.sample(fc.tuple(name, selector, fc.array(suffix, { maxLength: 3 })), {
    seed: 1,
    numRuns: 150,
  });
  // Git takes all from "@{" to a last "}" for a date, whatever it says.
  const revisions = samples.map((parts) => parts.flat().join("")).filter((revision) => !/@\{.*\^\{/.test(revision));
  const ours = inRepository(dir, (repo) => revisions.map((revision) => orRefused(() => resolveCommit(repo, revision))));
  const theirs = revisions.map((revision) => git(dir, ["rev-list", "-1", revision, "--"], { mayFail: true }).trim());
  const named = (answers) =>
    revisions.map((revision, at) => `${revision} ${/^\w{40}$/.test(String(answers[at])) ? answers[at] : "refused"}`);
  expect(named(ours)).toEqual(named(theirs));
});
