import { CircleAlert, Info, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Loaded } from "../api/use-load.ts";
import { forPeople, messageOf, printable } from "../format.ts";

export function Loading({ what }: { what: string }) {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      Loading {what}…
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry(): void }) {
  return (
    <div class="state failure" role="alert">
      <CircleAlert />
      <p>{messageOf(error)}</p>
      <button type="button" class="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

/** What a reply left out. Often that is only what was not indexed yet, which asking again brings. */
export function Omissions({ of, retry }: { of: { partial?: string[] } | undefined; retry?(): void }) {
  if (!of?.partial?.length) return null;
  return (
    <div class="omissions" role="note">
      <Info />
      <ul>
        {of.partial.map((sentence) => (
          <li key={sentence}>{printable(forPeople(sentence))}</li>
        ))}
      </ul>
      {retry && (
        <button type="button" class="link" onClick={retry}>
          Ask again
        </button>
      )}
    </div>
  );
}

interface WhenLoadedProps<Data> {
  loaded: Loaded<Data>;
  what: string;
  children(data: NonNullable<Data>): ComponentChildren;
}

export function WhenLoaded<Data>({ loaded: { data, error, retry }, what, children }: WhenLoadedProps<Data>) {
  if (error) return <Failure error={error} retry={retry} />;
  return data ? children(data) : <Loading what={what} />;
}
