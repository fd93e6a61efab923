// Pathema's mind, for Node and browsers. Each method calls the C function of the same name.

/**
 * A value of the play language. An entity or an area is `{ name }`.
 * @typedef {null | boolean | number | string | { name: string }} Value
 */
/**
 * Something that the game is to do. Times are in milliseconds.
 * @typedef {{ type: "direct", id: number, text: string, who: string, verb: string,
 *     objects: Value[], options: Record<string, Value>, takes: number, goesTo: string | null,
 *     via: string[], barred: boolean, caption: string | null, underWay: boolean }
 *   | { type: "cancel", id: number }
 *   | { type: "enter", who: string, character: boolean, area: string, at: number[] | null }
 *   | { type: "leave", who: string }
 *   | { type: "put", who: string, into: string }
 *   | { type: "say", who: string, called: string, text: string, lasts: number,
 *     id: string | null, voice: string | null }
 *   | { type: "offer", who: string, choices: string[] }
 *   | { type: "caption", who: string, text: string }} Order
 */
/**
 * An error or a warning. Lines and columns count from 1, and lengths are in code points.
 * @typedef {{ error: boolean, message: string, file: string | null, line: number, column: number,
 *   length: number }} Problem
 */

/**
 * One link in a chain of causes.
 * @typedef {{ text: string, place: string | null, because: Reason[] }} Reason
 */
/**
 * A character's mind at one time.
 * @typedef {{ area: string, valence: number, activity: number, values: Record<string, Value>,
 *   emotions: { name: string, toward: string | null, intensity: number }[],
 *   goals: { name: string, active: boolean, since: number, priority: number | null,
 *     likelihood: number | null }[],
 *   opinions: Record<string, Record<string, Value>>,
 *   facts: string[], doubts: string[], episodes: string[], choices: string[] }} Inspection
 */

const url = new URL("pathema.wasm", import.meta.url);
const code = url.protocol === "file:"
  ? await (await import("node:fs/promises")).readFile(url)
  : await (await fetch(url)).arrayBuffer();
const { exports } = (await WebAssembly.instantiate(code)).instance;
const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
const c = /** @type {Record<string, (...given: (number | bigint)[]) => number>} */ (exports);

const [ORDER_BYTES, VALUE_BYTES] = [96, 24];
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
/** Where answers are written. */
const out = c.pathema_alloc(VALUE_BYTES / 8) >>> 0;
/** What has been lent for the next call. @type {[number, number][]} */
const lent = [];

/** A play or an input was refused. */
export class PathemaError extends Error {}

let [heap, numbers] = [new Uint8Array(memory.buffer), new DataView(memory.buffer)];

/** Memory moves when it grows, which empties the views of it. */
function view() {
  if (!heap.length) [heap, numbers] = [new Uint8Array(memory.buffer), new DataView(memory.buffer)];
  return numbers;
}

const word = (/** @type {number} */ at) => view().getUint32(at, true);
const whole = (/** @type {number} */ at) => word(at) + 2 ** 32 * word(at + 4);
const flag = (/** @type {number} */ at) => view().getUint8(at) !== 0;

/** @param {number} at @returns {string} */
function textAt(at) {
  view();
  return decoder.decode(heap.subarray(at >>> 0, heap.indexOf(0, at >>> 0)));
}

/** The text that a field points to, if any. @param {number} at */
const maybe = (at) => (word(at) ? textAt(word(at)) : null);
const field = (/** @type {number} */ at) => maybe(at) ?? "";

/**
 * The items that one field points to, and another counts.
 * @template T @param {number} first @param {number} count @param {number} size
 * @param {(at: number) => T} read
 */
function list(first, count, size, read) {
  const items = [];
  for (let index = 0; index < word(count); index++) items.push(read(word(first) + size * index));
  return items;
}

/** @param {number} at @returns {Value} */
function valueAt(at) {
  const number = view().getFloat64(at + 8, true);
  const name = word(at) >= 3 ? textAt(word(at + 16)) : "";
  return [null, number !== 0, number, name, { name }][word(at)];
}

/** @param {number} at @returns {Order | undefined} */
function orderAt(at) {
  const who = field(at + 24);
  switch (word(at)) {
    case 0: {
      const values = list(at + 68, at + 72, VALUE_BYTES, valueAt);
      const options = list(at + 64, at + 72, 4, field).map((name, index) => [name, values[index]]);
      return {
        type: "direct", id: whole(at + 8), text: field(at + 32), who, verb: field(at + 28),
        takes: whole(at + 16), objects: list(at + 56, at + 60, VALUE_BYTES, valueAt),
        options: options.length ? Object.fromEntries(options) : {}, goesTo: maybe(at + 36),
        via: list(at + 76, at + 80, 4, field), barred: flag(at + 89), caption: maybe(at + 40),
        underWay: flag(at + 90),
      };
    }
    case 1: return { type: "cancel", id: whole(at + 8) };
    case 2: {
      const point = word(at + 84) ? [...new Float32Array(memory.buffer, word(at + 84), 3)] : null;
      return { type: "enter", who, character: flag(at + 88), area: field(at + 36), at: point };
    }
    case 3: return { type: "leave", who };
    case 4: return { type: "put", who, into: field(at + 36) };
    case 5: {
      const [called, id, voice] = [field(at + 44), maybe(at + 48), maybe(at + 52)];
      return { type: "say", who, called, text: field(at + 32), lasts: whole(at + 16), id, voice };
    }
    case 6: return { type: "offer", who, choices: list(at + 76, at + 80, 4, field) };
    case 7: return { type: "caption", who, text: field(at + 32) };
  }
}

/** Copies bytes, with a zero after them, for the next call. @param {ArrayLike<number>} bytes */
function lend(bytes) {
  const words = (bytes.length >>> 3) + 1;
  const at = c.pathema_alloc(words) >>> 0;
  new Uint8Array(memory.buffer).set(bytes, at);
  lent.push([at, words]);
  return at;
}

/** @param {string} text */
function lendText(text) {
  if (text.includes("\0")) throw new PathemaError("a text has a zero in it");
  return lend(encoder.encode(text));
}

const lendTexts = (/** @type {string[]} */ texts) =>
  lend(new Uint8Array(Uint32Array.from(texts, lendText).buffer));

/** @param {Value[]} values */
function lendValues(values) {
  const all = new DataView(new ArrayBuffer(VALUE_BYTES * values.length));
  values.forEach((value, index) => {
    const kind = ["boolean", "number", "string", "object"].indexOf(typeof value) + 1;
    const text = typeof value === "object" ? value?.name : value;
    all.setUint32(VALUE_BYTES * index, value === null ? 0 : kind, true);
    all.setFloat64(VALUE_BYTES * index + 8, Number(value), true);
    all.setUint32(VALUE_BYTES * index + 16, typeof text === "string" ? lendText(text) : 0, true);
  });
  return lend(new Uint8Array(all.buffer));
}

/** @param {string} name @param {(string | number | bigint)[]} given */
function call(name, ...given) {
  const passed = given.map((it) => typeof it === "string" ? lendText(it) : it);
  let error;
  try {
    error = c[`pathema_${name}`](...passed);
  } catch (why) {
    // The engine's own stack cannot be measured or grown from inside, as it is elsewhere.
    const isTooDeep = why instanceof Error && /^(RangeError|InternalError)$/.test(why.name);
    throw isTooDeep ? new PathemaError("error: the play is nested too deeply") : why;
  } finally {
    lent.splice(0).forEach(([at, words]) => c.pathema_dealloc(at, words));
  }
  if (error) {
    const message = textAt(c.pathema_error_message(error));
    c.pathema_error_free(error);
    throw new PathemaError(message);
  }
}

/** Calls a function that answers with a text. @type {(...given: Parameters<call>) => string} */
function ask(name, ...given) {
  call(name, ...given, out);
  return textAt(word(out));
}

/** Calls a function that answers about a play. @type {(...given: Parameters<call>) => any} */
function askJson(name, ...given) {
  call(name, ...given, out);
  const text = textAt(c.pathema_json_text(word(out)));
  c.pathema_json_free(word(out));
  return JSON.parse(text);
}

/** @param {Record<string, string>} files */
const lendFiles = (files) =>
  [lendTexts(Object.keys(files)), lendTexts(Object.values(files)), Object.keys(files).length];

const lines = (/** @type {string} */ text) => text.split("\n").filter(Boolean);

/** What each play and mind points to. @type {WeakMap<Play | Mind, number>} */
const pointers = new WeakMap();
const pointerOf = (/** @type {Play | Mind} */ owner) => pointers.get(owner) ?? 0;
/** @type {FinalizationRegistry<[string, number]>} */
const unused = new FinalizationRegistry(([sort, pointer]) => c[`pathema_${sort}_free`](pointer));

/**
 * Gives an owner what the last call made, until it is freed or collected.
 * @template {Play | Mind} T
 * @param {T} owner @param {string} sort
 */
function own(owner, sort) {
  pointers.set(owner, word(out));
  unused.register(owner, [sort, word(out)], owner);
  return owner;
}

/** @param {Play | Mind} owner @param {string} sort */
function release(owner, sort) {
  c[`pathema_${sort}_free`](pointerOf(owner));
  pointers.delete(owner);
  unused.unregister(owner);
}

/** A play that has been checked and compiled. */
export class Play {
  /**
   * Loads a play that is all in one text.
   * @param {string} text
   */
  static fromText(text) {
    call("play_from_text", text, out);
    return own(new Play(), "play");
  }

  /**
   * Loads a play from the texts of its files, by path. It starts from `main.play`.
   * @param {Record<string, string>} files
   */
  static fromFiles(files) {
    call("play_from_files", ...lendFiles(files), out);
    return own(new Play(), "play");
  }

  /**
   * Every error and warning in such files.
   * @param {Record<string, string>} files @returns {Problem[]}
   */
  static check(files) {
    return askJson("play_check", ...lendFiles(files));
  }

  /** The checker's warnings. Empty if there are none. */
  warnings() {
    return textAt(c.pathema_play_warnings(pointerOf(this)));
  }

  /**
   * Runs its tests.
   * @returns {{ name: string, failure: string | null }[]}
   */
  test() {
    return askJson("play_test", pointerOf(this));
  }

  /**
   * Its title, and the names that it declares.
   * @returns {{ title: string, characters: string[], areas: string[], sensors: string[],
   *   actions: string[], locales: string[] }}
   */
  outline() {
    return askJson("play_outline", pointerOf(this));
  }

  /** Frees it now, and not when it is collected. Its minds go on. */
  free() {
    release(this, "play");
  }
}

/** The minds of all a play's characters. */
export class Mind {
  /**
   * Opens a play at time 0, or goes on from what `save` gave.
   * @param {Play} play @param {number | Uint8Array} [seed]
   */
  constructor(play, seed = 0) {
    if (typeof seed === "number") call("mind_new", pointerOf(play), BigInt(seed), out);
    else call("mind_restore", pointerOf(play), lend(seed), seed.length, out);
    own(this, "mind");
  }

  /**
   * Goes on from what `save` gave, even under a play that has been edited.
   * @param {Play} play @param {Uint8Array} data
   */
  static restore(play, data) {
    return new Mind(play, data);
  }

  /**
   * Moves on to a time in milliseconds, lets whoever is due think, and gives the orders.
   * @param {number} time @returns {Order[]}
   */
  step(time) {
    call("mind_step", pointerOf(this), BigInt(Math.max(0, Math.floor(time))), out, out + 4);
    return list(out, out + 4, ORDER_BYTES, orderAt).filter((it) => it !== undefined);
  }

  /** The time of the last step. */
  time() {
    return Number(c.pathema_mind_time(pointerOf(this)));
  }

  /** What went wrong in the last step, as text. The play has gone on. */
  errors() {
    return ask("mind_errors", pointerOf(this));
  }

  /**
   * Its whole state.
   * @returns {Uint8Array}
   */
  save() {
    return encoder.encode(ask("mind_save", pointerOf(this)));
  }

  /**
   * Goes on with another play, keeping all that the two share by name.
   * @param {Play} play
   */
  reload(play) {
    call("mind_reload", pointerOf(this), pointerOf(play));
  }

  /** What the play had no place for at the last `restore` or `reload`. */
  dropped() {
    return lines(ask("mind_dropped", pointerOf(this)));
  }

  /**
   * A directive has been carried out.
   * @param {number} directive
   */
  done(directive) {
    call("mind_done", pointerOf(this), BigInt(directive));
  }

  /**
   * A directive could not be carried out.
   * @param {number} directive @param {string} reason
   */
  failed(directive, reason) {
    call("mind_failed", pointerOf(this), BigInt(directive), reason);
  }

  /**
   * An entity is now at a point, in metres with y up.
   * @param {string} who @param {[number, number, number]} to
   */
  moved(who, to) {
    call("mind_moved", pointerOf(this), who, ...to);
  }

  /**
   * A number that stands for the name of an entity, or of a feature, an attribute or a need.
   * @param {string} name
   */
  handle(name) {
    call("mind_handle", pointerOf(this), name, out);
    return word(out);
  }

  /**
   * `moved` for some entities, by their handles. There are three numbers for each.
   * @param {ArrayLike<number>} who @param {ArrayLike<number>} points
   */
  movedAll(who, points) {
    if (points.length !== 3 * who.length) throw new PathemaError("each needs three numbers");
    const lists = [new Uint32Array(who), new Float32Array(points)];
    const passed = lists.map((it) => lend(new Uint8Array(it.buffer)));
    call("mind_moved_all", pointerOf(this), ...passed, who.length);
  }

  /**
   * Adds an area at once, with the traits of one that the play declares.
   * @param {string} name @param {string} like @param {[number, number, number]} [centre]
   */
  addArea(name, like, centre = [0, 0, 0]) {
    call("mind_add_area", pointerOf(this), name, like, ...centre);
  }

  /**
   * Adds a two-way path between two areas at once, or removes one.
   * @param {string} from @param {string} to @param {boolean} open
   */
  setPath(from, to, open) {
    call("mind_set_path", pointerOf(this), from, to, Number(open));
  }

  /**
   * Has characters over `beyond` metres from `near` think once in `every` milliseconds at most.
   * @param {string} near @param {number} beyond @param {number} every
   */
  throttle(near, beyond, every) {
    call("mind_throttle", pointerOf(this), near, beyond, BigInt(Math.max(0, Math.floor(every))));
  }

  /**
   * An entity has come into an area by itself.
   * @param {string} who @param {string} area
   */
  crossed(who, area) {
    call("mind_crossed", pointerOf(this), who, area);
  }

  /**
   * Some have come into the sight of a character that has `sight`, and some have gone out of it.
   * @param {string} who @param {string[]} gained @param {string[]} lost
   */
  saw(who, gained, lost) {
    const lists = [gained, lost].flatMap((it) => [lendTexts(it), it.length]);
    call("mind_saw", pointerOf(this), who, ...lists);
  }

  /**
   * Brings on one of a cast, under a name of the game's own.
   * @param {string} who @param {string} kind @param {string} into
   */
  spawn(who, kind, into) {
    call("mind_spawn", pointerOf(this), who, kind, into);
  }

  /**
   * Takes an entity away, or an area that was added, with all that is in it.
   * @param {string} who
   */
  remove(who) {
    call("mind_remove", pointerOf(this), who);
  }

  /**
   * Lets at most so many characters think in a step, or all if it is 0.
   * @param {number} cycles @param {string} [near]
   */
  setBudget(cycles, near = "") {
    call("mind_set_budget", pointerOf(this), cycles, near || 0);
  }

  /**
   * Fires a sensor.
   * @param {string} sensor
   */
  press(sensor) {
    call("mind_press", pointerOf(this), sensor);
  }

  /**
   * Someone, such as the player, has just done an action.
   * @param {string} who @param {string} verb @param {Value[]} [objects]
   */
  make(who, verb, objects = []) {
    call("mind_make", pointerOf(this), who, verb, lendValues(objects), objects.length);
  }

  /**
   * A player takes one of its choices.
   * @param {string} who @param {string} text
   */
  choose(who, text) {
    call("mind_choose", pointerOf(this), who, text);
  }

  /**
   * Gives lines, choices and captions in another of the play's languages.
   * @param {string} locale
   */
  setLocale(locale) {
    call("mind_set_locale", pointerOf(this), locale);
  }

  /**
   * Puts an entity in an area, or in the keeping of another.
   * @param {string} who @param {string} into
   */
  put(who, into) {
    call("mind_put", pointerOf(this), who, into);
  }

  /**
   * Sets an attribute or a need.
   * @param {string} who @param {string} attribute @param {Value} value
   */
  set(who, attribute, value) {
    call("mind_set", pointerOf(this), who, attribute, lendValues([value]));
  }

  /**
   * Says all that the player is looking at, which wakes dormant areas and houses.
   * @param {string[]} names
   */
  watch(names) {
    call("mind_watch", pointerOf(this), lendTexts(names), names.length);
  }

  /**
   * A feature, an attribute or a need, or an entity's `area` or `holder`.
   * @param {string} who @param {string} name
   */
  read(who, name) {
    call("mind_read", pointerOf(this), who, name, out);
    return valueAt(out);
  }

  /**
   * The same, by handles.
   * @param {number} who @param {number} name
   */
  readByHandle(who, name) {
    call("mind_read_by_handle", pointerOf(this), who, name, out);
    return valueAt(out);
  }

  /**
   * A character's emotions, mood, values, goals, opinions, facts and episodes.
   * @param {string} who @returns {Inspection}
   */
  inspect(who) {
    return JSON.parse(ask("mind_inspect", pointerOf(this), who));
  }

  /**
   * Keeps the causes of what these characters feel and do from now on, and no others'.
   * @param {string[]} names
   */
  explain(names) {
    call("mind_explain", pointerOf(this), lendTexts(names), names.length);
  }

  /**
   * Why a character is doing each thing that it is, or why it is doing nothing.
   * @param {string} who @returns {Reason[]}
   */
  why(who) {
    return JSON.parse(ask("mind_why", pointerOf(this), who, 0, 1));
  }

  /**
   * For each line that could have a character do an action, what stands in the way.
   * @param {string} who @param {string} verb @returns {Reason[]}
   */
  whyNot(who, verb) {
    return JSON.parse(ask("mind_why", pointerOf(this), who, verb, 1));
  }

  /**
   * `why`, or with a verb `whyNot`, for a person to read.
   * @param {string} who @param {string} [verb]
   */
  whyAsText(who, verb = "") {
    return ask("mind_why", pointerOf(this), who, verb || 0, 0);
  }

  /** Frees it now, and not when it is collected. */
  free() {
    release(this, "mind");
  }
}
