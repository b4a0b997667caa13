// Questions to the command. Aborting one closes its connection, which stops its work.

/** The answer's record, with the bytes that follow it as `bytes`. */
export async function ask(name, query, signal) {
  let body;
  try {
    const response = await fetch(`api/${name}?${new URLSearchParams(query)}`, {signal});
    if (!response.ok) throw new Error(response.statusText);
    body = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new Error(`The viewer does not answer, so its command may have ended (${error.message}).`);
  }
  const end = body.indexOf(10);
  const record = JSON.parse(new TextDecoder().decode(body.subarray(0, end)));
  if (record.error) throw new Error(record.error);
  signal?.throwIfAborted();
  return {...record, bytes: body.slice(end + 1).buffer};
}

/** Work of which only the latest counts. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the work before, and gives the signal for the next. */
  renew() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** Makes a function that runs one call at a time, and of those that wait only the last. */
export function oneAtATime(work) {
  let isRunning = false;
  let waiting = null;
  return async (...given) => {
    waiting = given;
    if (isRunning) return;
    isRunning = true;
    try {
      while (waiting) {
        const own = waiting;
        waiting = null;
        await work(...own);
      }
    } finally {
      isRunning = false;
    }
  };
}
