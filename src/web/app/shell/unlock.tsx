import { useState } from "preact/hooks";
import { recall, remember } from "../storage.ts";

/** Takes the token alone, or the whole address that `serve` printed. */
export function adoptToken(text: string): void {
  const token = /(?:^|[?&]token=)([\w-]+)(?:$|[&#])/.exec(text.trim())?.[1];
  if (token) remember("token", token);
}

export function Unlock({ onToken }: { onToken(): void }) {
  const [text, setText] = useState("");
  const [hasTried, setTried] = useState(recall("token") !== null);
  const submit = (event: Event): void => {
    event.preventDefault();
    adoptToken(text);
    setTried(true);
    onToken();
  };
  return (
    <main class="unlock">
      <form class="card" onSubmit={submit}>
        <img src="/icon.svg" alt="" width="44" height="44" />
        <h1>Unlock the explorer</h1>
        <p class="muted">
          Paste the address that <code>project-lens serve</code> printed, or only its token. This browser will remember
          it.
        </p>
        <label class="field">
          Token
          <input
            type="password"
            autocomplete="off"
            required
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        {hasTried && (
          <p class="problem" role="alert">
            That token was not accepted.
          </p>
        )}
        <button class="button primary" type="submit">
          Unlock
        </button>
      </form>
    </main>
  );
}
