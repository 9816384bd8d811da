/** Runs `work` while this process's monotonic clock runs ten times as fast. */
export async function withFastClock(work) {
  const now = performance.now.bind(performance);
  const began = now();
  performance.now = () => began + (now() - began) * 10;
  try {
    return await work();
  } finally {
    delete performance.now;
  }
}
