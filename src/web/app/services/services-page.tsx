import { Network } from "lucide-preact";
import { useEffect, useId, useMemo, useRef } from "preact/hooks";
import type { Link } from "../../protocol.ts";
import { callPages, PAGE_ROWS } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { amount, printable } from "../format.ts";
import { NODE_HEIGHT, pictureOf } from "../home/dependency-layout.ts";
import { fileHref, hrefOf } from "../route.ts";
import { useExplorer } from "../session.ts";
import { SectionTitle } from "../ui/controls.tsx";
import { Grid } from "../ui/grid.tsx";
import { Empty, Omissions, WhenLoaded } from "../ui/states.tsx";

/** More than this is slow to lay out, and too tangled to read. The table has them all. */
const MAX_EDGES = 150;

interface Talk {
  from: string;
  to: string;
  kind: string;
  endpoints: string[];
}

type End = Record<"name" | "role" | "project" | "file" | "service" | "confidence", string> & {
  line: number;
  end: number;
  symbol: string | null;
};

export function ServicesPage({ from, to, endpoint }: { from?: string; to?: string; endpoint?: string }) {
  const loaded = useLoad([], (signal) => callPages<Talk>("endpoints", { view: "services", limit: PAGE_ROWS }, signal));
  const details = useRef<HTMLDivElement>(null);
  useEffect(
    () => void (from && details.current?.scrollIntoView({ block: "center" })),
    [from, to, endpoint, loaded.data?.rows.length],
  );
  const isPicked = (talk: Talk): boolean => from === undefined || (talk.from === from && talk.to === to);
  return (
    <div class="page">
      <div class="page-head">
        <h1>Services</h1>
        <span class="muted">An arrow points to the one that serves. A dashed one carries messages.</span>
      </div>
      <Omissions of={loaded.data} retry={loaded.retry} />
      <WhenLoaded loaded={loaded} what="services">
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon={Network} title="No service was seen to call another" />
          ) : (
            <>
              <ServiceMap talks={rows.slice(0, MAX_EDGES)} isLit={(talk) => from !== undefined && isPicked(talk)} />
              <div ref={details} />
              {endpoint && <Ends name={endpoint} service={to} />}
              <SectionTitle title={from ? printable(`${from} to ${to}`) : "Every link"}>
                {from && (
                  <a class="link" href={hrefOf({ view: "services" })}>
                    Show all
                  </a>
                )}
              </SectionTitle>
              <Grid title="Endpoints" head={["From", "To", "Kind", "Endpoint"]}>
                {rows.filter(isPicked).flatMap(({ from, to, kind, endpoints }) =>
                  endpoints.map((name) => (
                    <tr key={`${from} ${to} ${name}`}>
                      <td>{printable(from)}</td>
                      <td>{printable(to)}</td>
                      <td>{kind}</td>
                      <td class="path">
                        <a href={hrefOf({ view: "services", from, to, endpoint: name })}>{printable(name)}</a>
                      </td>
                    </tr>
                  )),
                )}
              </Grid>
            </>
          )
        }
      </WhenLoaded>
    </div>
  );
}

function ServiceMap({ talks, isLit }: { talks: Talk[]; isLit(talk: Talk): boolean }) {
  const arrow = useId();
  const { width, height, nodes, edges } = useMemo(
    () =>
      pictureOf(
        talks.map(({ from, to }): Link => [from, to]),
        printable,
      ),
    [JSON.stringify(talks)],
  );
  return (
    <div class="card dependencies">
      <svg width={width} height={height} aria-label="Services that call each other">
        <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0L8,4L0,8z" />
        </marker>
        {talks.map((talk, at) => {
          const { from, to, kind, endpoints } = talk;
          return (
            <a
              key={`${from} ${to} ${kind}`}
              href={hrefOf({ view: "services", from, to })}
              aria-label={printable(`${from} to ${to}: ${amount(endpoints.length, `${kind} endpoint`)}`)}
            >
              <path
                class="edge"
                d={edges[at]?.path}
                marker-end={`url(#${arrow})`}
                data-kind={kind}
                data-lit={isLit(talk)}
              />
              <path class="edge reach" d={edges[at]?.path} />
            </a>
          );
        })}
        {nodes.map(({ label, text, x, y, width }) => (
          <g key={label}>
            <rect x={x - width / 2} y={y - NODE_HEIGHT / 2} width={width} height={NODE_HEIGHT} rx="8" />
            <text x={x} y={y}>
              {text}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}

function Ends({ name, service }: { name: string; service?: string }) {
  const { projectCalled } = useExplorer();
  const loaded = useLoad([name], (signal) => callPages<End>("endpoints", { query: name, limit: PAGE_ROWS }, signal));
  return (
    <div>
      <SectionTitle title={printable(name)} />
      <WhenLoaded loaded={loaded} what="its code">
        {({ rows }) => (
          <Grid title="Both ends" head={["Role", "Code", "In", "Confidence"]}>
            {rows
              .filter((row) => row.name === name && row.service === service?.split("/").at(-1))
              .map(({ role, project, file, line, end, symbol, confidence }) => {
                const home = projectCalled(project);
                return (
                  <tr key={`${project}/${file}:${line}`}>
                    <td>{role}</td>
                    <td class="path">
                      <a href={home && fileHref(home, file, line, end)}>{printable(`${project}/${file}:${line}`)}</a>
                    </td>
                    <td>{printable(symbol ?? "")}</td>
                    <td>{confidence}</td>
                  </tr>
                );
              })}
          </Grid>
        )}
      </WhenLoaded>
    </div>
  );
}
