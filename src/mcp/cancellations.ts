// Before 2026-07-28, a client cancels by a notification in a request of its own, which a stateless handler cannot connect
// to the call. Clients number their requests alike, so each gets a session id, which is used for nothing else.

export const SESSION_HEADER = "mcp-session-id";

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown };
}

export class Cancellations {
  private readonly running = new Set<{ key: string; stop: AbortController }>();

  /** Acts on a request's cancellations, and tracks its call until `finish`. */
  track(request: Request, json: unknown): { signal: AbortSignal; finish(): void } {
    const keyOf = (id: unknown): string => JSON.stringify([request.headers.get(SESSION_HEADER), id]);
    for (const message of [json].flat() as (Message | null)[]) {
      if (message?.method !== "notifications/cancelled") continue;
      const named = [...this.running].filter(({ key }) => key === keyOf(message.params?.requestId));
      // Two clients without sessions cannot be told apart, and a cancellation may be ignored.
      if (named.length === 1) named[0]?.stop.abort();
    }
    const call = { key: keyOf((json as Message | null)?.id), stop: new AbortController() };
    if ((json as Message | null)?.method === "tools/call") this.running.add(call);
    return {
      signal: AbortSignal.any([request.signal, call.stop.signal]),
      finish: () => void this.running.delete(call),
    };
  }
}
