// Pools the figures of a play's seeds. Plots over time are of the first seed alone.

export const LETTERS = ["A", "B"];

export const sum = (items, of = (item) => item) => items.reduce((all, item) => all + of(item), 0);
export const ratio = (part, whole) => (whole > 0 ? part / whole : 0);
export const most = (items, of) => items.toSorted((one, other) => of(other) - of(one));

/** `[least, mean, greatest]`, which the report writes as one number if they are the same. */
export const triple = (values) => (Array.isArray(values) ? values : [values, values, values]);

/** Pairs of a key and a value, as pairs of a key and all its values. */
function gathered(pairs) {
  const all = new Map();
  for (const [key, value] of pairs) all.set(key, [...(all.get(key) ?? []), value]);
  return [...all];
}

/** Each key in any list, with its item from each. Items that share a key are paired in order. */
export function matched(lists, key) {
  const keyed = lists.map((list) => new Map(gathered(list.map((item) => [key(item), item]))));
  return [...new Set(keyed.flatMap((items) => [...items.keys()]))].flatMap((name) => {
    const alike = keyed.map((items) => items.get(name) ?? []);
    const length = Math.max(...alike.map((items) => items.length));
    return Array.from({ length }, (_, at) => alike.map((items) => items[at]));
  });
}

const byName = (items, of) => gathered(items.flatMap((item) => Object.entries(of(item))));

/** Totals by name, greatest first. */
const totals = (items, of) =>
  most(byName(items, of).map(([name, values]) => [name, sum(values)]), ([, total]) => total);

/** The mean of the seeds' values, and the least and the greatest of them. */
export function spread(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { mean: ratio(sum(values), values.length), low, high, each: values };
}

function pooledGoal(name, seeds) {
  const each = seeds.map((group) => group.goals.find((goal) => goal.name === name));
  const goals = each.filter(Boolean);
  const share = (goal, at) => ratio(goal?.active.total ?? 0, seeds[at].presence.total);
  const sampled = sum(goals, (goal) => goal.waiting.time);
  const behind = totals(goals, (goal) => goal.waiting.behind);
  return {
    name,
    place: goals[0].place,
    links: goals[0].links,
    timeline: goals[0].active.timeline,
    share: spread(each.map(share)),
    time: sum(goals, (goal) => goal.active.total),
    starts: sum(goals, (goal) => goal.starts.count),
    endings: [0, 1, 2].map((how) => sum(goals, (goal) => goal.endings[how])),
    flips: sum(goals, (goal) => goal.flips),
    next: totals(goals, (goal) => goal.next),
    samples: sum(goals, (goal) => goal.waiting.samples),
    blocked: ratio(sum(behind, ([, time]) => time), sampled),
    blockers: behind.map(([other]) => other),
  };
}

/** `each` has a measure for each seed, or nothing where an emotion was never felt. */
function pooledMeasure(name, sort, each) {
  const measures = each.filter(Boolean);
  const numbers = each.filter((one) => one?.all !== null).map((one) => triple(one?.all ?? 0));
  const time = sum(measures, (one) => one.time);
  return {
    name,
    sort,
    isNumber: numbers.length > 0,
    isTruth: measures.some((one) => one.is_truth),
    value: spread(numbers.map(([, mean]) => mean)),
    low: Math.min(...numbers.map(([low]) => low)),
    high: Math.max(...numbers.map(([, , high]) => high)),
    on: sum(measures, (one) => ratio(one.time_on, one.time)) / each.length,
    words: totals(measures, (one) => one.words).map(([word, part]) => [word, part / time]),
    wordsBySeed: measures.map((one) =>
      new Map(Object.entries(one.words).map(([word, part]) => [word, part / one.time]))),
    timeline: measures[0].timeline,
    plotted: triple(measures[0].all),
    distribution: measures[0].distribution,
  };
}

function pooledMeasures(seeds) {
  const named = (key, sort) => byName(seeds, (group) => group[key]).map(([name]) => {
    const each = seeds.map((group) => new Map(Object.entries(group[key])).get(name));
    return pooledMeasure(name, sort, sort === "emotion" ? each : each.filter(Boolean));
  });
  const moods = ["valence", "activity"].map((name, side) =>
    pooledMeasure(name, "mood", seeds.map((group) => group.mood[side])));
  const emotions = most(named("emotions", "emotion"), (emotion) => emotion.value.mean);
  return [...emotions, ...moods, ...named("needs", "need"), ...named("features", "feature")];
}

function pooledBonds(seeds) {
  const sampled = sum(seeds, (group) => group.sampled);
  const toward = ([other, feelings]) => byName(feelings, (each) => each).map(([emotion, all]) => ({
    other,
    emotion,
    mean: ratio(sum(all, (bond) => bond.total), sampled),
    peak: Math.max(...all.map((bond) => bond.peak)),
    onsets: sum(all, (bond) => bond.onsets),
  }));
  return most(byName(seeds, (group) => group.bonds).flatMap(toward), (bond) => bond.mean);
}

function pooledGroup(name, seeds) {
  const names = new Set(seeds.flatMap((group) => group.goals.map((goal) => goal.name)));
  const actions = byName(seeds, (group) => group.actions).map(([verb, all]) => ({
    verb,
    count: sum(all, (action) => action.starts.count),
    counts: seeds.map((group) => group.actions[verb]?.starts?.count ?? 0),
    failed: sum(all, (action) => action.failed),
    cancelled: sum(all, (action) => action.cancelled),
    reason: all.find((action) => action.reason)?.reason,
  }));
  const count = Math.max(...seeds.map((group) => group.most));
  return {
    name,
    count,
    label: count > 1 ? `${name} ×${count.toLocaleString("en")}` : name,
    presence: seeds[0].presence.timeline,
    time: sum(seeds, (group) => group.presence.total),
    goals: [...names].map((goal) => pooledGoal(goal, seeds)),
    measures: pooledMeasures(seeds),
    bonds: pooledBonds(seeds),
    actions: most(actions, (action) => action.count),
  };
}

/** All that a press could be followed by: who, what sort of thing, its name, and its occasions. */
function occasions(group) {
  const sorts = [
    ["feels", Object.entries(group.onsets)],
    ["starts", group.goals.map((goal) => [goal.name, goal.starts])],
    ["does", Object.entries(group.actions).map(([verb, action]) => [verb, action.starts])],
  ];
  return sorts.flatMap(([sort, all]) =>
    all.map(([name, each]) => [JSON.stringify([group.name, sort, name]), each]));
}

/** As the checker matches names, when it must. */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
/** A line without its strings and its comment. */
const bare = ({ text }) => text.replace(/"(\\.|[^"\\])*"|#.*/g, "");

/** The reactions and the goals whose first lines name a sensor. */
function listeners(lines, sensor, all) {
  const isMeant = ([, name]) =>
    (all.includes(name) ? name === sensor : plain(name) === plain(sensor));
  return lines.filter((line) => ["on", "goal"].includes(line.keyword)
    && [...bare(line).matchAll(/\bsensor\s+([\p{L}\p{M}\p{N}_]+)/giu)].some(isMeant));
}

/** Whether something ran that may hear a sensor unseen: a long goal, a happening, or talk. */
function mayHideListeners({ lines, sayings }) {
  const goesOn = (text) => text.split("{").length !== text.split("}").length || !text.includes("{");
  const hides = (line) => (line.keyword === "goal" && goesOn(bare(line)))
    || /\b(happening|during)\b/i.test(bare(line));
  return lines.some((line) => line.count > 0 && hides(line)) || sayings.some(({ count }) => count);
}

/** Each sensor, with what follows it more often than chance would have it. */
function pooledSensors({ runs, lines }, window) {
  const names = runs[0].presses.map(([name]) => name);
  const windows = sum(runs, (run) => Math.ceil(run.length / window));
  const all = gathered(runs.flatMap((run) => run.groups.flatMap(occasions)));
  return names.map((name, at) => {
    const presses = sum(runs, (run) => run.presses[at][1]);
    const responses = all.map(([key, seeds]) => {
      const [who, sort, what] = JSON.parse(key);
      const followed = sum(seeds, (each) => each.after[at]?.presses ?? 0);
      const delay = ratio(sum(seeds, (each) => each.after[at]?.delay ?? 0), followed);
      const chance = Math.min(1, ratio(sum(seeds, (each) => each.windows), windows));
      return { key, who, sort, what, followed, share: ratio(followed, presses), chance, delay };
    });
    // Three standard errors, and one press more, since a rare thing may follow one by luck.
    const margin = ({ chance }) => 3 * Math.sqrt(chance * (1 - chance) / presses)
      + Math.min(0.5, 1.5 / presses);
    const real = responses.filter((each) => each.share - each.chance > Math.max(0.1, margin(each)));
    return {
      name,
      presses,
      responses: most(real, (each) => each.share - each.chance),
      hasFaintResponse: responses.some((each) => each.share - each.chance > margin(each)),
      followed: new Map(responses.map((each) => [each.key, each.followed])),
      listeners: listeners(lines, name, names),
    };
  });
}

/** The lines that never fired, less the `do` lines of goals that never started. */
function silentLines(lines) {
  let goal;
  return lines.filter((line) => {
    if (line.keyword === "goal") goal = line;
    return line.count === 0 && !(line.keyword === "do" && goal?.count === 0);
  });
}

export function pooled(play, window) {
  const { runs } = play;
  const seeds = gathered(runs.flatMap((run) => run.groups.map((group) => [group.name, group])));
  const groups = seeds.map(([name, all]) => pooledGroup(name, all));
  const [sensors, time] = [pooledSensors(play, window), sum(runs, (run) => run.length)];
  return {
    ...play,
    // Those with most to show come first.
    groups: most(groups, (group) => group.goals.length + group.measures.length),
    sensors,
    // With presses this close, one's answer cannot be told from the next one's.
    isMobbed: sum(sensors, (sensor) => sensor.presses) * window > time / 2,
    mayHideListeners: mayHideListeners(play),
    silent: silentLines(play.lines),
    troubles: [...new Set(runs.flatMap((run) => run.troubles))],
  };
}
