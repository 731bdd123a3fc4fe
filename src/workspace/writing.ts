import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile, tryLstat, writeAtomically } from "../base/files.ts";
import { decodeText, detectEncoding, encodeText, isBinary, normalizeLineEnds, quoted } from "../base/text.ts";
import { MASK, tokensIn } from "./masking.ts";
import type { Project } from "./project.ts";
import type { Workspace } from "./workspace.ts";

/** Writes a file in one step, keeping the mode, encoding and line ends of one it replaces. Returns its size. */
export function writeProjectFile(workspace: Workspace, project: Project, given: string, content: string): number {
  if (project.host) throw new LensError(`${project.label} is an installed dependency, and so is read-only.`);
  const { absolute } = workspace.gate.admit(project, given, "write");
  try {
    if (/[\\/]$/.test(given)) throw new LensError("it names a folder; add a file name");
    const existing = tryLstat(absolute);
    const bytes = existing
      ? replacementFor(readRegularFile(absolute, workspace.config.limits.read_bytes), content)
      : Buffer.from(content);
    mkdirSync(dirname(absolute), { recursive: true });
    writeAtomically(absolute, bytes, existing && existing.mode & 0o777);
    return bytes.length;
  } catch (error) {
    const reason = errorCode(error) === "EEXIST" ? "a part of the path is not a directory" : reasonOf(error);
    throw new LensError(`Cannot write ${quoted(given)}: ${reason}. Nothing was changed.`);
  }
}

function replacementFor(old: Buffer, content: string): Buffer {
  if (isBinary(old)) return Buffer.from(content);
  const oldText = decodeText(old);
  const plainContent = normalizeLineEnds(content);
  if (content.includes(MASK) && tokensIn(normalizeLineEnds(oldText)).some((token) => !plainContent.includes(token))) {
    throw new LensError(
      `the content has ${MASK} where the file has a secret, which would be lost; edit it another way`,
    );
  }
  const crlfCount = oldText.split("\r\n").length - 1;
  const lfCount = oldText.split("\n").length - 1 - crlfCount;
  const text = crlfCount > lfCount ? plainContent.replaceAll("\n", "\r\n") : lfCount > 0 ? plainContent : content;
  return encodeText(text, detectEncoding(old));
}
