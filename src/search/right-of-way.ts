/** Searches that follow one another without a gap slow background work, but never stop it. */
const LONGEST_WAIT_MS = 1000;

/** A search uses every core, so background work stands aside while a call waits for one. */
export class RightOfWay {
  private holders = 0;
  private released = Promise.withResolvers<void>();

  /** Gives the function that ends the hold. */
  take(): () => void {
    if (this.holders++ === 0) this.released = Promise.withResolvers();
    return () => {
      if (--this.holders === 0) this.released.resolve();
    };
  }

  /** Awaited before each small step of background work. */
  async giveWay(): Promise<void> {
    if (this.holders === 0) return;
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(patience.resolve, LONGEST_WAIT_MS);
    await Promise.race([this.released.promise, patience.promise]);
    clearTimeout(timer);
  }
}
