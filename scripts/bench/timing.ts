import { median } from "./harness.ts";

const ROUNDS = 11;
/** A file that changed within the clock's last tick is read again on every call, and no agent calls that soon. */
const PAUSE_MS = 70;

/** The median times of a call with and without an edit before it, taking turns, and its last reply after an edit. */
export async function timeAroundEdits(
  edit: () => void,
  call: () => Promise<string>,
  catchUp: () => Promise<unknown> = call,
): Promise<{ warmMs: number; editedMs: number; text: string }> {
  let text = "";
  const timed = async (): Promise<number> => {
    await Bun.sleep(PAUSE_MS);
    const started = performance.now();
    text = await call();
    return performance.now() - started;
  };
  const [warm, edited]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    // Untimed, so that work left over from the last edit does not count as warm time.
    await catchUp();
    warm.push(await timed());
    edit();
    edited.push(await timed());
  }
  return { warmMs: median(warm), editedMs: median(edited), text };
}
