import { type LucideIcon, NotebookPen, Send } from "lucide-preact";
import { useState } from "preact/hooks";
import { baseName, messageOf, printable } from "../format.ts";
import { useExplorer } from "../session.ts";
import { IconButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { type Clipping, placeOf, saveAsNote, sendToCapture } from "./clipping.ts";

const PREVIEW_LINES = 10;

interface Destination {
  title: string;
  verb: string;
  done: string;
  deliver(clipping: Clipping, title: string, comment: string): Promise<void>;
}

const NOTES: Destination = { title: "Save as note", verb: "Save", done: "Saved the note", deliver: saveAsNote };

function captureService(url: string): Destination {
  const deliver: Destination["deliver"] = (...args) => sendToCapture(url, ...args);
  return { title: "Send to capture service", verb: "Send", done: "Sent to the capture service", deliver };
}

/** Each destination is offered only where it is set up. */
export function ClipButtons({ clip }: { clip(): Clipping }) {
  const { offers, capture_url } = useExplorer();
  const [draft, setDraft] = useState<{ to: Destination; clipping: Clipping }>();
  const button = (icon: LucideIcon, to: Destination) => (
    <IconButton icon={icon} label={to.title} onClick={() => setDraft({ to, clipping: clip() })} />
  );
  return (
    <>
      {offers("save_note") && button(NotebookPen, NOTES)}
      {capture_url && button(Send, captureService(capture_url))}
      {draft && <ClipDialog {...draft} onClose={() => setDraft(undefined)} />}
    </>
  );
}

function ClipDialog({ to, clipping, onClose }: { to: Destination; clipping: Clipping; onClose(): void }) {
  const { announce } = useExplorer();
  const [state, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    setState({ isBusy: true });
    try {
      await to.deliver(clipping, String(form.get("title")), String(form.get("comment")));
      announce(to.done);
      onClose();
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
  };
  const lines = clipping.text.split("\n", PREVIEW_LINES + 1).map((line, at) => (at < PREVIEW_LINES ? line : "…"));
  return (
    <Dialog label={to.title} class="clip" onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{to.title}</h2>
        <label class="field">
          Title
          <input name="title" required defaultValue={printable(clipping.symbol ?? baseName(clipping.path))} />
        </label>
        <label class="field">
          Comment
          <textarea name="comment" rows={3} placeholder="Why this matters (optional)" />
        </label>
        <figure class="card">
          <figcaption class="card-head">{placeOf(clipping)}</figcaption>
          <pre>{lines.map(printable).join("\n")}</pre>
        </figure>
        {state.problem && (
          <p class="problem" role="alert">
            {state.problem}
          </p>
        )}
        <div class="actions">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="button primary" disabled={state.isBusy}>
            {to.verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
