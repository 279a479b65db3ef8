/**
 * Wraps a task so that one run goes at a time, and the calls that came meanwhile become one more run. A
 * dragged slider thus shows as many frames as the server can draw, and ends on the right one.
 * @param {() => Promise<void>} task
 */
export function latest(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
