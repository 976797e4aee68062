/**
 * Makes `work` run one at a time. Calls that come while it runs share one further run, so each caller's
 * promise ends after a run that began after its call.
 */
export function coalesced(work: () => Promise<void>, fail: (error: unknown) => void): () => Promise<void> {
  let running = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running.then(() => {
      next = undefined;
      return (running = work().catch(fail));
    }));
}
