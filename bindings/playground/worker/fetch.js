/**
 * Takes the place of `fetch` in pathema.js. The engine comes as the page's first message.
 * @returns {Promise<Response>}
 */
export const fetch = () => new Promise((resolve) => {
  addEventListener("message", ({ data }) => {
    resolve(new Response(data.stream().pipeThrough(new DecompressionStream("gzip"))));
  }, { once: true });
});
