import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { useExplorer } from "../session.ts";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick(): void;
  class?: string;
  expanded?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, expanded, class: extra = "" }: IconButtonProps) {
  return (
    <button
      type="button"
      class={`icon-button ${extra}`}
      aria-label={label}
      aria-expanded={expanded}
      title={label}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

export function CopyButton({ icon, what, text }: { icon: LucideIcon; what: string; text: () => string }) {
  const { announce } = useExplorer();
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text()).then(
      () => announce(`Copied the ${what}`),
      () => announce(`The browser did not allow copying. The ${what} is ${text()}`),
    );
  return <IconButton icon={icon} label={`Copy ${what}`} onClick={copy} />;
}

interface SegmentsProps<Choice> {
  label: string;
  choices: readonly Choice[];
  value: Choice;
  onChange(choice: Choice): void;
}

/** One choice of a few. Radio buttons underneath, so arrow keys and screen readers work as they expect. */
export function Segments<Choice extends string>({ label, choices, value, onChange }: SegmentsProps<Choice>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          <span>{choice}</span>
        </label>
      ))}
    </div>
  );
}

/** A thin bar, filled to `share` of 1. It only illustrates a number that stands beside it. */
export function Bar({ share, colour }: { share: number; colour?: string }) {
  return (
    <span class="bar">
      <span style={{ width: `${Math.min(1, share) * 100}%`, background: colour }} />
    </span>
  );
}

export function Dot({ colour }: { colour: string }) {
  return <span class="dot" style={{ background: colour }} />;
}

export function SectionTitle({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="section-title">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
