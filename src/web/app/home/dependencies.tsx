import { useId, useMemo, useState } from "preact/hooks";
import type { Link, ProjectEntry, ProjectLinks } from "../../protocol.ts";
import { call } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { amount, printable } from "../format.ts";
import { folderHref } from "../route.ts";
import { useExplorer } from "../session.ts";
import { SectionTitle } from "../ui/controls.tsx";
import { Omissions, WhenLoaded } from "../ui/states.tsx";
import { clustersOf, NODE_HEIGHT, pictureOf } from "./dependency-layout.ts";

/** More than this is slow to lay out, and too tangled to read. */
const MAX_LINKS = 150;

export function Dependencies({ shown }: { shown: readonly ProjectEntry[] }) {
  const { projectCalled } = useExplorer();
  const loaded = useLoad([], (signal) => call<ProjectLinks>("explorer/links", {}, signal));
  const wanted = new Set<ProjectEntry | undefined>(shown);
  const links = loaded.data?.links.filter((link) => link.some((label) => wanted.has(projectCalled(label)))) ?? [];
  return (
    <section aria-label="Dependencies">
      <SectionTitle title="Dependencies">
        <span class="muted">
          {links.length > MAX_LINKS
            ? `${MAX_LINKS} of ${amount(links.length, "link")}; filter the projects to see the others`
            : "An arrow points to a project whose package is required"}
        </span>
      </SectionTitle>
      <Omissions of={loaded.data} />
      <div class="card dependencies">
        <WhenLoaded loaded={loaded} what="dependencies">
          {() =>
            links.length === 0 ? (
              <p class="muted">None of these projects requires a package of another.</p>
            ) : (
              clustersOf(links.slice(0, MAX_LINKS)).map((cluster) => <Cluster key={cluster[0]?.[0]} links={cluster} />)
            )
          }
        </WhenLoaded>
      </div>
    </section>
  );
}

function Cluster({ links }: { links: Link[] }) {
  const { projectCalled } = useExplorer();
  const arrow = useId();
  const [pointed, setPointed] = useState<string>();
  const { width, height, nodes, edges } = useMemo(() => pictureOf(links, printable), [JSON.stringify(links)]);
  const describe = (label: string): string => {
    const required = links.filter(([from]) => from === label).map(([, to]) => to);
    return printable(required.length > 0 ? `${label} requires ${required.join(", ")}` : label);
  };
  return (
    <svg width={width} height={height} aria-label="Projects that require each other">
      <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0L8,4L0,8z" />
      </marker>
      {edges.map(({ from, to, path }) => (
        <path
          key={path}
          class="edge"
          d={path}
          marker-end={`url(#${arrow})`}
          data-lit={from === pointed || to === pointed}
        />
      ))}
      {nodes.map(({ label, text, x, y, width }) => {
        const project = projectCalled(label);
        const [point, leave] = [() => setPointed(label), () => setPointed(undefined)];
        return (
          <a
            key={label}
            href={project && folderHref(project)}
            aria-label={describe(label)}
            onMouseEnter={point}
            onFocus={point}
            onMouseLeave={leave}
            onBlur={leave}
          >
            <rect x={x - width / 2} y={y - NODE_HEIGHT / 2} width={width} height={NODE_HEIGHT} rx="8" />
            <text x={x} y={y}>
              {text}
            </text>
          </a>
        );
      })}
    </svg>
  );
}
