// A play in a link: `#play=1.` and then its files as JSON, deflated, in base 64 for URLs.

import { fromBase64, toBase64 } from "./bytes.js";
import { areFiles } from "./files.js";

/** @import { Files } from "./parts.js" */

const [START, VERSION] = ["#play=", "1"];
/** The most characters after `#`, and the most bytes that they may unpack to. */
const [LONGEST, LARGEST] = [100_000, 2_000_000];
const LIMITS = "A link holds up to 2 MB of text, packed into 100,000 characters.";

/** @param {string} fragment */
export const hasPlay = (fragment) => fragment.startsWith(START);

/** @param {Files} files */
export async function pack(files) {
  const json = new Blob([JSON.stringify(files)]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const letters = toBase64(new Uint8Array(await packed.arrayBuffer()));
  const safe = letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fragment = `${START}${VERSION}.${safe}`;
  if (json.size > LARGEST || fragment.length > LONGEST) {
    throw new Error(`This play is too large to share. ${LIMITS}`);
  }
  return fragment;
}

/** @param {string} fragment */
export async function unpack(fragment) {
  const [version, letters] = fragment.slice(START.length).split(".");
  if (Number(version) > Number(VERSION)) {
    throw new Error("This link was made by a later playground, and this one cannot open it.");
  }
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      size += chunk.length;
      if (size > LARGEST) out.terminate();
      else out.enqueue(chunk);
    },
  });
  try {
    const bytes = fromBase64(letters.replaceAll("-", "+").replaceAll("_", "/"));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const files = await new Response(json.pipeThrough(limit)).json();
    if (areFiles(files)) return files;
  } catch {
    // The reader is told the same, wherever the damage lies.
  }
  throw new Error(size > LARGEST
    ? `The play in this link is too large to open. ${LIMITS}`
    : "This link is damaged, or was cut short. Ask for it again, and copy all of it.");
}
