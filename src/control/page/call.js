// The way to the running play.

/** Milliseconds after which a call is given up. */
const PATIENCE = 30_000;

/** The play has understood, and said no. */
export class Refusal extends Error {}

/** Makes a call, and gives its answer. */
export async function call(name, details = {}) {
  // The page's own query holds the token, if there is one.
  const response = await fetch(`api${location.search}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ call: name, ...details }),
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}
