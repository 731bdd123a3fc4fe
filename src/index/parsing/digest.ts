// The work of a parser thread: turning one file into its row of the index, or into the result of an analysis.

import { deflate, packJson } from "../../base/packed-json.ts";
import { sampleOf } from "../../base/text.ts";
import { tokenWeight } from "../../base/tokens.ts";
import { assignLanguages, languageOf } from "../../languages/index.ts";
import { outlineOf } from "../../languages/outlines/index.ts";
import type { FileFacts } from "../../languages/shared/facts.ts";
import { extractFacts, factsOfTree } from "../../syntax/extract.ts";
import { ParseTimeoutError, withTree } from "../../syntax/parser.ts";
import { skipReason } from "../../syntax/skip.ts";
import { packUsage } from "../../syntax/usage/packed.ts";
import { shownText } from "../../workspace/gate.ts";
import { ANALYSES, LINKS, USAGE } from "../analyses.ts";
import { packContent, type SkipReason, skippedSummary } from "../content.ts";
import { Postings } from "../postings.ts";
import { wordHashes } from "../words.ts";
import { packPostings } from "./pack-postings.ts";
import type { Outcome, Request } from "./pool.ts";

export async function perform(request: Request): Promise<Outcome> {
  assignLanguages(request.languages);
  const text = shownText(request.bytes);
  if (request.shape)
    return { packed: packJson(await (await import("../../syntax/shapes.ts")).matchShape(request.shape, text)) };
  try {
    return request.analysis ? { packed: await analyse(request, text) } : await digest(request, text);
  } catch (error) {
    if (error instanceof ParseTimeoutError) return { failure: "too slow" };
    throw error;
  }
}

async function analyse({ analysis, path, deadlineMs }: Request, text: string): Promise<Uint8Array> {
  const run = await ANALYSES.find(({ name }) => name === analysis)?.load();
  if (!run) throw new TypeError(`The analysis ${analysis} is not listed in ANALYSES`);
  return packJson((await run(path, text, { deadlineMs })) ?? null);
}

async function factsAndAnalyses(
  { path, deadlineMs, withAnalyses }: Request,
  text: string,
): Promise<[FileFacts, [string, Uint8Array][]]> {
  const language = languageOf(path, text);
  if (!withAnalyses || !language?.grammar) return [await extractFacts(path, text, { deadlineMs }), []];
  const { usageOfTree } = await import("../../syntax/usage/extract.ts");
  const links = packJson(await (await LINKS.load())(path, text, { deadlineMs }));
  return withTree({ language, path, text }, { deadlineMs }, async (parsed) => {
    const facts = factsOfTree(parsed, text);
    // A reader that fails must not cost the file its definitions. The call that needs its usage will say why.
    const usage = await usageOfTree(parsed, text, facts).catch(() => undefined);
    return [
      facts,
      usage
        ? [
            [LINKS.name, links],
            [USAGE.name, packJson(packUsage(usage))],
          ]
        : [],
    ];
  });
}

async function digest(request: Request, text: string): Promise<Outcome> {
  const { path, bytes } = request;
  const outline = request.withOutline && !languageOf(path, text) ? outlineOf(path, text) : undefined;
  const words = wordHashes(text);
  const tokens = sampledTokens(text);
  const skipped: SkipReason | undefined = skipReason(path, text);
  const isGenerated = (skipped === "generated" && languageOf(path, text) !== undefined) || undefined;
  if (skipped && !isGenerated && !outline) {
    const language = languageOf(path, text)?.id ?? "text";
    return {
      packed: packContent({ summary: { ...skippedSummary(path, bytes.length, skipped), language, tokens }, words }),
    };
  }
  const [facts, analyses] = outline
    ? [{ ...outline, imports: [], hasErrors: false } as FileFacts, []]
    : await factsAndAnalyses(request, text);
  const { language, hasErrors, definitions, header } = facts;
  const names = `\n${[...new Set(definitions.map(({ shortName }) => shortName))].join("\n")}\n`;
  const summary = {
    language,
    size: bytes.length,
    tokens,
    hasErrors,
    definitionCount: definitions.length,
    names,
    header,
    isGenerated,
  };
  const postings = isGenerated || outline ? undefined : packPostings(path, text, facts);
  const chunks = postings && new Postings(postings).chunkTable;
  const packed = packContent({ summary, words, chunks, facts });
  return { packed, postings: postings && deflate(new Uint8Array(postings.buffer)), analyses };
}

/** Estimating a whole text costs a fifth as much as parsing it, so a long one is judged by evenly spread pieces. */
function sampledTokens(text: string): number {
  const sample = sampleOf(text);
  return sample === "" ? 0 : Math.ceil((tokenWeight(sample) * text.length) / sample.length);
}
