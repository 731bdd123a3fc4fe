import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { LineText } from "../highlight/line-text.tsx";
import { type Source, useHighlights } from "../highlight/use-highlights.ts";
import { decodePath, fileHref, hrefOf } from "../route.ts";
import { useStrayFocus } from "../ui/keys.ts";
import { useScrollMemory } from "../ui/use-scroll-memory.ts";
import { markdownTree } from "./markdown-tree.tsx";
import type { Position } from "./use-position.ts";

/** Rendering is done on the page's thread, and takes more than linear time on some texts. */
export const MAX_MARKDOWN_LENGTH = 500_000;
/** Quotes and lists this deep take the parser seconds, and then overflow its stack. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){200}/m;
const READING_OFFSET_PX = 60;

interface Props {
  text: string;
  project: ProjectEntry;
  path: string;
}

/** GitHub's anchor for a heading. */
function slugOf(heading: string): string {
  return heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

function hrefFor(target: string, { project, path }: Props): string | undefined {
  const own = `file:///${path.split("/").map(encodeURIComponent).join("/")}`;
  const url = target ? URL.parse(target, own) : null;
  if (url && /^(https?|mailto):$/.test(url.protocol)) return url.href;
  if (url?.protocol !== "file:" || url.host) return undefined;
  const [file, anchor] = [decodePath(url.pathname.slice(1)), decodePath(url.hash.slice(1))];
  const line = Number(/^L(\d+)/.exec(anchor)?.[1]);
  return line || !anchor
    ? fileHref(project, file, line)
    : hrefOf({ view: "file", project, path: file, heading: anchor });
}

/** A heading that repeats an earlier one has a number after its anchor. */
function headingCalled(anchor: string, page: HTMLElement | null): Element | undefined {
  const seen = new Map<string, number>();
  return [...(page?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [])].find(({ textContent }) => {
    const slug = slugOf(textContent);
    const count = seen.get(slug) ?? 0;
    seen.set(slug, count + 1);
    return (count > 0 ? `${slug}-${count}` : slug) === anchor.toLowerCase();
  });
}

function rendered(props: Props, code: (source: Source) => ComponentChildren): ComponentChildren {
  if (props.text.length > MAX_MARKDOWN_LENGTH) return <p>This file is too long to render.</p>;
  const tooDeep = <p>This file is nested too deeply to render.</p>;
  if (TOO_DEEP.test(props.text)) return tooDeep;
  try {
    return markdownTree(props.text, {
      hrefFor: (target) => hrefFor(target, props),
      code: (text, grammar) => code({ text, grammar }),
    });
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    throw error;
  }
}

/** Rendered with nothing fetched: an image is shown by its description. Code is coloured in a second pass. */
export function Markdown(props: Props) {
  const { plain, sources } = useMemo(() => {
    const sources: Source[] = [];
    const plain = rendered(props, (source) => {
      sources.push(source);
      return source.text;
    });
    return { plain, sources };
  }, [props.text]);
  const highlights = useHighlights(sources);
  const tree = useMemo(() => {
    if (!highlights) return plain;
    const remaining = highlights.values();
    return rendered(props, ({ text }) => {
      const runs = remaining.next().value;
      return text.split("\n").map((line, at) => [<LineText key={at} text={line} runs={runs?.[at]} />, "\n"]);
    });
  }, [plain, highlights]);
  return useMemo(() => <article class="markdown">{tree}</article>, [tree]);
}

export function MarkdownView({
  position: { picked, jumps, setReading },
  heading,
  ...props
}: Props & { position: Position; heading?: string }) {
  const box = useRef<HTMLElement>(null);
  const blocks = (): HTMLElement[] => [...(box.current?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
  useLayoutEffect(() => {
    const block = picked && blocks().findLast(({ dataset }) => Number(dataset.line) <= picked.start);
    block?.scrollIntoView();
    setReading(picked?.start ?? 1);
  }, [picked?.start, jumps]);
  const showHeading = (): void => void (heading && headingCalled(heading, box.current)?.scrollIntoView());
  useLayoutEffect(showHeading, [heading]);
  // A link to where the address already is changes nothing by itself.
  const onClick = ({ target }: MouseEvent): void =>
    void ((target as Element).closest("a")?.hash === location.hash && showHeading());
  useScrollMemory(box);
  useStrayFocus(box);
  const onScroll = (): void => {
    const edge = (box.current?.getBoundingClientRect().top ?? 0) + READING_OFFSET_PX;
    setReading(Number(blocks().findLast((block) => block.getBoundingClientRect().top <= edge)?.dataset.line ?? 1));
  };
  const behaviour = { tabIndex: 0, onScroll, onClick };
  return (
    <section ref={box} class="rendered" aria-label="Rendered" {...behaviour}>
      <Markdown {...props} />
    </section>
  );
}
