//! Where a module is, as the command line says it.

use std::fmt;

use tungstenite::client::IntoClientRequest;

use super::Address;

/// A module outside the host.
#[derive(Clone, Debug, PartialEq)]
pub enum Spec {
    /// The words of a command to start.
    Exec(Vec<String>),
    /// A `ws://` address to connect to.
    Connect(String),
    /// Where to wait for it.
    Listen(Address),
}

impl Spec {
    /// How one is written.
    pub const FORMS: &str = "exec:COMMAND, ws://ADDRESS or listen:ADDRESS";

    /// Reads one. Gives nothing for a text that is in none of its forms.
    pub fn read(text: &str) -> Option<Result<Self, String>> {
        Some(match text.split_once(':')? {
            ("exec", command) => match words(command, cfg!(windows)) {
                Some(words) if words.is_empty() => Err("`exec:` needs a command".into()),
                Some(words) => Ok(Self::Exec(words)),
                None => Err("a quote in the command is not closed".into()),
            },
            ("ws", _) => Self::url(text).map(Self::Connect),
            ("wss", _) => Err("there is no TLS: use ws://, through a tunnel if need be".into()),
            ("listen", address) => address.parse().map(Self::Listen),
            _ => return None,
        })
    }

    /// An address to connect to, which may leave out `ws://` and, for loopback, the host.
    pub fn url(text: &str) -> Result<String, String> {
        let rest = text.strip_prefix("ws://").unwrap_or(text);
        let url = match rest.strip_prefix(':').unwrap_or(rest).parse::<u16>() {
            Ok(port) => format!("ws://127.0.0.1:{port}"),
            // A query needs a path before it.
            Err(_) if !rest.contains('/') => format!("ws://{}", rest.replacen('?', "/?", 1)),
            Err(_) => format!("ws://{rest}"),
        };
        let is_sound = !rest.contains("://") && url.as_str().into_client_request().is_ok();
        is_sound.then_some(url).ok_or("write an address such as ws://127.0.0.1:8080".into())
    }
}

/// The words of a command. On Windows a backslash is a part of a path, and escapes nothing.
fn words(command: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one can stand in for a backslash.
    let backslash = if keeps_backslashes { "\0" } else { "\\" };
    let words = shlex::split(&command.replace('\\', backslash))?;
    Some(words.into_iter().map(|word| word.replace('\0', "\\")).collect())
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exec(words) => {
                write!(formatter, "exec:{}", pathema_protocol::excerpt(&words.join(" ")))
            }
            // The query may hold a token.
            Self::Connect(url) => formatter.write_str(url.split('?').next().unwrap_or_default()),
            Self::Listen(Address(address)) => write!(formatter, "listen:{address}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes() {
        let command = r#"C:\py\python.exe "D:\my plays\mind.py" '\\host\share'"#;
        let expected = [r"C:\py\python.exe", r"D:\my plays\mind.py", r"\\host\share"];
        assert_eq!(words(command, true).unwrap(), expected);
        assert_eq!(words(r"my\ mind.py", false).unwrap(), ["my mind.py"]);
    }
}
