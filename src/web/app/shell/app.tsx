import { useEffect, useMemo, useState } from "preact/hooks";
import type { Session } from "../../protocol.ts";
import { call, Unauthorized } from "../api/client.ts";
import { Revision, useLoad } from "../api/use-load.ts";
import { ExplorerContext, explorerOf } from "../session.ts";
import { Failure, Loading } from "../ui/states.tsx";
import { Shell } from "./shell.tsx";
import { Unlock } from "./unlock.tsx";

const TOAST_MS = 4000;

export function App() {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    // Coming back to the window is when files have most likely been edited.
    const refresh = (): void => setRevision((count) => count + 1);
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
  return (
    <Revision.Provider value={revision}>
      <Connected />
    </Revision.Provider>
  );
}

function Connected() {
  const { data, error, retry } = useLoad([], (signal) => call<Session>("explorer/session", {}, signal));
  const [toast, setToast] = useState<{ message: string }>();
  // Keyed by content, so that asking again redraws nothing unless the workspace changed.
  const explorer = useMemo(() => data && explorerOf(data, (message) => setToast({ message })), [JSON.stringify(data)]);
  useEffect(() => {
    const timer = setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  if (error instanceof Unauthorized) return <Unlock onToken={retry} />;
  if (!explorer) {
    return <main class="unlock">{error ? <Failure error={error} retry={retry} /> : <Loading what="projects" />}</main>;
  }
  return (
    <ExplorerContext.Provider value={explorer}>
      <Shell />
      <div class="toasts" role="status">
        {toast && <div class="toast">{toast.message}</div>}
      </div>
    </ExplorerContext.Provider>
  );
}
