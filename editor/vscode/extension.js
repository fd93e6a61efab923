// Starts `pathema lsp` for .play files. All that needs to know the language is in the server.

"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** The conversation with the server, while there is one. */
let client;

async function start(watcher) {
  const command = vscode.workspace.getConfiguration("pathema").get("path") || "pathema";
  client = new LanguageClient(
    "pathema",
    "Pathema",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "play" })),
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch (error) {
    client = undefined;
    vscode.window.showErrorMessage(
      `Cannot start "${command} lsp": ${error.message ?? error}. ` +
        "Install Pathema, or give its path in the setting pathema.path.",
    );
  }
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.play");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("pathema.path")) return;
    await stop();
    await start(watcher);
  });
  context.subscriptions.push(watcher, restart);
  await start(watcher);
}

module.exports = { activate, deactivate: stop };
