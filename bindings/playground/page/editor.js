// The editor, with a tab for each file.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";

import { byId, make, notify, redraw } from "./dom.js";
import { isPath, MAIN, pathsOf } from "./files.js";
import { playLanguage } from "./language.js";
import { rangeOf } from "./places.js";

/** @import { Files } from "./parts.js" */
/** @import { Problem } from "./problems.js" */

const EXTENSIONS = [
  lineNumbers(), lintGutter(), history(), bracketMatching(), indentOnInput(), playLanguage,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  highlightActiveLine(), EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The text of the play" }),
];

export class Editor {
  /** It is replaced at each edit, and never changed. @type {Files} */
  files = { [MAIN]: "" };
  #path = MAIN;
  /** The cursor and the undo history of each file that has been left. */
  #left = /** @type {Map<string, EditorState>} */ (new Map());
  /** @type {Problem[]} */
  #problems = [];
  #onEdit;
  #view = new EditorView({
    parent: byId("editor"),
    dispatchTransactions: (all, view) => {
      view.update(all);
      if (!all.some((it) => it.docChanged)) return;
      this.#edit({ ...this.files, [this.#path]: view.state.doc.toString() });
    },
  });

  /** @param {(files: Files) => void} onEdit */
  constructor(onEdit) {
    this.#onEdit = onEdit;
    byId("add-file").onclick = () => this.#add();
    byId("remove-file").onclick = () => this.#remove();
    // The list of mistakes takes its room from the editor, and must not cover the cursor.
    new ResizeObserver(() => {
      if (this.#view.hasFocus) this.#view.dispatch({ scrollIntoView: true });
    }).observe(byId("editor"));
  }

  /** @param {Files} files */
  open(files) {
    [this.files, this.#problems] = [files, []];
    this.#left.clear();
    this.#show(MAIN);
  }

  /** Underlines what the checker found. @param {Problem[]} problems */
  mark(problems) {
    this.#problems = problems;
    const text = this.#view.state.doc.toString();
    const marks = problems.filter(({ file }) => file === this.#path).map((it) => ({
      ...rangeOf(text, it),
      severity: it.error ? /** @type {const} */ ("error") : /** @type {const} */ ("warning"),
      message: it.message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
    this.#drawTabs();
  }

  /** Puts the cursor at a place. @param {string} path @param {import("./places.js").Place} place */
  reveal(path, place) {
    if (!Object.hasOwn(this.files, path)) return;
    this.#turnTo(path);
    const { from } = rangeOf(this.#view.state.doc.toString(), place);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.#view.dispatch({ selection: { anchor: from }, effects });
    this.#view.focus();
  }

  /** @param {Files} files */
  #edit(files) {
    this.files = files;
    this.#onEdit(files);
  }

  /** @param {string} path */
  #turnTo(path) {
    this.#left.set(this.#path, this.#view.state);
    this.#show(path);
  }

  /** @param {string} path */
  #show(path) {
    this.#path = path;
    const fresh = { doc: this.files[path], extensions: EXTENSIONS };
    this.#view.setState(this.#left.get(path) ?? EditorState.create(fresh));
    this.#view.dispatch({ scrollIntoView: true });
    this.mark(this.#problems);
  }

  #add() {
    const name = prompt("A name for the new file, such as cast.play")?.trim();
    if (!name) return;
    const path = /\.(play|po)$/.test(name) ? name : `${name}.play`;
    if (!isPath(path)) return notify("A file's name can have letters, digits, spaces, - and _.");
    const hint = path.endsWith(".po") ? "" : `# To include this, write in ${MAIN}: use "${path}"\n`;
    this.#edit({ ...this.files, [path]: this.files[path] ?? hint });
    this.#turnTo(path);
  }

  #remove() {
    if (!confirm(`Remove ${this.#path}, and all that is in it?`)) return;
    const files = { ...this.files };
    delete files[this.#path];
    this.#left.delete(this.#path);
    this.#edit(files);
    this.#show(MAIN);
  }

  #drawTabs() {
    const tabs = pathsOf(this.files).map((path) => ({
      textContent: path,
      ariaPressed: String(path === this.#path),
      className: this.#problems.some((it) => it.error && it.file === path) ? "error" : "",
    }));
    redraw(byId("tabs"), tabs, () => tabs.map((tab) => make("button", {
      ...tab,
      onclick: () => {
        this.#turnTo(tab.textContent);
        if (matchMedia("(hover: hover)").matches) this.#view.focus();
      },
    })));
    byId("remove-file").hidden = this.#path === MAIN;
  }
}
