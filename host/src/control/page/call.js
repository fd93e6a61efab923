// The way to the running play.

/** Milliseconds after which a call is given up. */
const PATIENCE = 30_000;

/** The play has understood, and said no. */
export class Refusal extends Error {}

/** A path with the page's own query, which holds the token if there is one. */
export const address = (path) => `${path}${location.search}`;

/** Sends something as JSON, and gives the response. */
export async function post(path, body, patience = PATIENCE) {
  const response = await fetch(address(path), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(patience),
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** Makes one of the control room's calls, and gives its answer. */
export async function call(name, details = {}, patience = PATIENCE) {
  return (await post("api", { call: name, ...details }, patience)).json();
}
