//! `pathema play`: a play as interactive fiction, at a terminal or through a pipe.

mod session;

use std::io::{BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use pathema_grammar::{decode, mend, normalised};
use pathema_protocol::{Fault, Snapshot, excerpt};

use crate::failure::Failure;
use crate::load::load;
use crate::output::Output;
use crate::process::{is_stopped, remark};
use crate::store::SavedGame;
use session::Session;

/// The most turns that can be undone.
const UNDOS: usize = 1000;

/// The most bytes in a line of input.
const LONGEST_LINE: u64 = 65_536;

const HELP: &str =
    "Type a number, or Enter to wait. Also: undo, save [FILE], load [FILE], look, quit.";

/// A game.
pub struct Game {
    /// The play.
    pub play: PathBuf,
    /// The character who is played.
    pub who: String,
    /// The seed of its story.
    pub seed: u64,
    /// The language, if not the play's own or a saved game's.
    pub locale: Option<String>,
    /// A saved game to carry on from.
    pub load: Option<PathBuf>,
}

/// A game in progress.
struct Player<'a> {
    session: Session<'a>,
    /// The mind before each turn, oldest first.
    history: Vec<Snapshot>,
}

/// Plays until the input ends.
pub fn play(options: &Game) -> Result<(), Failure> {
    let play = load(&options.play)?;
    let session = Session::new(&play, options)?;
    let mut player = Player { session, history: Vec::new() };
    let (mut output, mut input) = (Output::standard(), std::io::stdin().lock());
    let is_typed = input.is_terminal();
    output.line(&play.checked().title)?;
    if is_typed {
        output.line(HELP)?;
    }
    match &options.load {
        Some(path) => player.load(path)?,
        None => player.session.settle(false)?,
    }
    for number in 1.. {
        player.session.told.drain(..).try_for_each(|line| output.line(line))?;
        if is_typed {
            output.write(|writer| write!(writer, "> "))?;
        }
        output.flush()?;
        let mut line = Vec::new();
        let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        if read.map_err(|why| Fault::new(format!("cannot read a choice: {why}")))? == 0 {
            break;
        }
        let line = decode(&line).map_err(Failure::usage)?;
        let line = line.trim();
        if is_stopped() || ["quit", "exit", "q"].contains(&&*line.to_lowercase()) {
            break;
        } else if !is_typed {
            output.line(format!("> {line}").trim_end())?;
        }
        match player.obey(line) {
            Err(Failure::Usage(why)) if is_typed => remark(why),
            // What follows in a script was written for a story that went otherwise.
            Err(Failure::Usage(why)) => {
                output.flush()?;
                return Err(Failure::Usage(format!("{why} (line {number} of the input)")));
            }
            done => done?,
        }
    }
    Ok(output.flush()?)
}

impl Player<'_> {
    fn obey(&mut self, line: &str) -> Result<(), Failure> {
        let (choices, lower) = (self.session.choices(), normalised(line).to_lowercase());
        let named = choices.iter().find(|it| normalised(it).to_lowercase() == lower);
        let number = line.trim_end_matches(['.', ')']).parse::<usize>().ok();
        let numbered = number.and_then(|number| choices.get(number.checked_sub(1)?));
        if let Some(choice) = numbered.or(named) {
            return self.turn(Some(choice));
        }
        let (word, file) = line.split_once(' ').unwrap_or((line, ""));
        let file = match file.trim().trim_matches(['"', '\'']) {
            "" => PathBuf::from(format!("{}.save", self.session.who)),
            file => file.into(),
        };
        match &*word.to_lowercase() {
            "" | "wait" if lower == word.to_lowercase() => return self.turn(None),
            "look" if lower == "look" => self.session.look()?,
            "help" | "?" => self.session.told.push(HELP.into()),
            "undo" => {
                let before =
                    self.history.pop().ok_or(Failure::usage("there is nothing to undo"))?;
                self.session.restore(&before)?;
            }
            "save" => {
                self.session.saved()?.write(&file)?;
                self.session.told.push(format!("Saved to {}.", file.display()));
            }
            "load" => self.load(&file)?,
            _ => {
                let help = match choices.len() {
                    0 => "there is none now; an empty line waits".into(),
                    count => mend(line, choices.iter().map(String::as_str))
                        .unwrap_or(format!("give a number from 1 to {count}, or `help`")),
                };
                return Err(Failure::usage(format!("`{}` is not a choice; {help}", excerpt(line))));
            }
        }
        Ok(())
    }

    /// Takes a choice, or waits.
    fn turn(&mut self, choice: Option<&str>) -> Result<(), Failure> {
        self.remember(self.session.saved()?.mind);
        choice.iter().try_for_each(|text| self.session.choose(text))?;
        self.session.settle(choice.is_none())
    }

    fn remember(&mut self, mind: Snapshot) {
        self.history.drain(..(self.history.len() + 1).saturating_sub(UNDOS));
        self.history.push(mind);
    }

    /// Carries on from a file. That too can be undone.
    fn load(&mut self, path: &Path) -> Result<(), Failure> {
        let (saved, before) = (SavedGame::read(path)?, self.session.saved()?);
        if saved.who != before.who {
            let (path, who, title) = (path.display(), excerpt(&saved.who), excerpt(&saved.title));
            return Err(Failure::usage(format!("`{path}` is a game as {who}, in \"{title}\"")));
        }
        let restored = self.session.restore(&saved.mind);
        restored.map_err(|why| Failure::usage(format!("`{}`: {why}", path.display())))?;
        self.remember(before.mind);
        Ok(())
    }
}
