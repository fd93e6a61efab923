//! From text to a tree. Reading never fails: it gives the statements that are whole, and an error
//! for each that is not.

mod block;
pub(crate) mod errors;
pub(crate) mod expected;
mod literal;
mod node;
mod reader;
pub(crate) mod token;

use std::path::{Path, PathBuf};

pub(crate) use parser::Rule;
use rustc_hash::FxHashSet;

use crate::decode::decode;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{Files, Sources, Span};
pub(crate) use literal::{number, piece, plain_text, seconds_in, time_of_day};
pub(crate) use node::Node;

mod parser {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/play.pest"]
    pub(crate) struct Grammar;
}

/// The statements of all a play's files.
#[derive(Default)]
pub(crate) struct Syntax {
    /// With each included file's in the place of the first `use` that names it.
    pub declarations: Vec<Node>,
    /// The words of statements that could not be read. They may have been declarations, so the
    /// checker does not call them unknown.
    pub unread: FxHashSet<String>,
    /// Whether a whole file could not be read, so that any name may have been declared.
    pub lost_file: bool,
}

/// Reads the entry file and all that it includes.
pub(crate) fn read(
    entry: &Path,
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Syntax {
    let mut loader = Loader {
        files,
        sources,
        diagnostics,
        syntax: Syntax::default(),
        known: Default::default(),
    };
    let mut open = vec![loader.file(entry, None).into_iter()];
    while let Some(file) = open.last_mut() {
        match file.next() {
            Some(node) if node.rule == Rule::include => {
                let name = plain_text(&node[1], loader.sources).replace('\\', "/");
                let path = beside(loader.sources, files, node.span, &name);
                open.push(loader.file(&path, Some(node[1].span)).into_iter());
            }
            Some(node) => loader.syntax.declarations.push(node),
            None => drop(open.pop()),
        }
    }
    loader.syntax
}

/// A path that is relative to the file in which it is written. If that file was reached through a link,
/// its own folder comes first, and then the link's.
pub(crate) fn beside(sources: &Sources, files: &dyn Files, span: Span, name: &str) -> PathBuf {
    let beside = |file: &Path| file.parent().unwrap_or(Path::new("")).join(name);
    let file = sources.place(span).path;
    let (as_named, real) = (beside(file), files.identify(file).map(|real| beside(&real)));
    let is_another = |real: &PathBuf| {
        files.identify(real).is_ok_and(|it| files.identify(&as_named).ok() != Some(it))
    };
    real.ok().filter(is_another).unwrap_or(as_named)
}

struct Loader<'a> {
    files: &'a dyn Files,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    syntax: Syntax,
    known: FxHashSet<PathBuf>,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, named_at: Option<Span>) -> Vec<Node> {
        match self.text(path) {
            Ok(None) => Vec::new(),
            Ok(Some(text)) => {
                let file = self.sources.add(path.to_owned(), &text);
                reader::read(self.sources, file, self.diagnostics, &mut self.syntax.unread)
            }
            Err(cause) => {
                let title = format!("cannot read `{}`: {cause}", path.display());
                self.syntax.lost_file = true;
                self.diagnostics.push(match named_at {
                    Some(span) => Diagnostic::error(span, title),
                    None => Diagnostic::nowhere(title),
                });
                Vec::new()
            }
        }
    }

    /// The file's text, or `None` if it has been read already.
    fn text(&mut self, path: &Path) -> Result<Option<String>, String> {
        if !self.known.insert(self.files.identify(path).map_err(|why| why.to_string())?) {
            return Ok(None);
        }
        if self.known.len() > limits::FILES {
            return Err(format!("a play may have at most {} files", limits::FILES));
        }
        let room = limits::BYTES.saturating_sub(self.sources.all().len());
        let bytes = self.files.read(path, room + 1).map_err(|why| why.to_string())?;
        if bytes.len() > room {
            return Err(format!("the play is over the limit of {} MB", limits::BYTES >> 20));
        }
        if bytes.starts_with(b"{\\rtf") || bytes.starts_with(b"PK\x03\x04") {
            return Err("it is not plain text; save it again as a text file".into());
        }
        decode(&bytes).map(Some).map_err(|why| why.to_string())
    }
}
