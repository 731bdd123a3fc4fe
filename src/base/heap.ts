/**
 * JavaScriptCore lets a heap double between full collections, and triple on a machine with 16 GB. These are the two
 * settings for that, and they hold it to a third more than what is in use.
 */
const SETTINGS = { BUN_JSC_smallHeapGrowthFactor: "1.33", BUN_JSC_heapGrowthMaxIncrease: "0.33" };

/** The engine reads its settings only from the environment, as it starts. So the process starts again, with the same id. */
export function restartWithSmallerHeap(argv: readonly string[]): void {
  const isSet = Object.keys(SETTINGS).some((name) => name in process.env);
  if (isSet || !Bun.isStandaloneExecutable || process.platform === "win32") return;
  try {
    process.execve?.(process.execPath, [process.argv0, ...argv], { ...process.env, ...SETTINGS });
  } catch {
    // The settings only save memory.
  }
}
