//! Which path gives what. Those that docs/control.md lists are promised, and the rest are the pages' own.

use pathema_protocol::{Fault, excerpt, shortened};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tungstenite::http::StatusCode;

use super::http::{Request, Response};
use super::operator::Operator;
use super::presses;
use super::room::Room;
use crate::link::Access;

const ROOM: &str = include_str!("page/room.html");
const OPERATOR: &str = include_str!("page/operator.html");

/// What the pages load, by path. A browser cannot give the token for these, and they hold nothing
/// of the run, so anyone may have them.
const PARTS: &[(&str, &str, &str)] = &[
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/base.css", "text/css", include_str!("page/base.css")),
    ("/operator.css", "text/css", include_str!("page/operator.css")),
    ("/room.css", "text/css", include_str!("page/room.css")),
    ("/call.js", "text/javascript", include_str!("page/call.js")),
    ("/draw.js", "text/javascript", include_str!("page/draw.js")),
    ("/aims.js", "text/javascript", include_str!("page/aims.js")),
    ("/mind.js", "text/javascript", include_str!("page/mind.js")),
    ("/operator.js", "text/javascript", include_str!("page/operator.js")),
    ("/presses.js", "text/javascript", include_str!("page/presses.js")),
    ("/reasons.js", "text/javascript", include_str!("page/reasons.js")),
    ("/room.js", "text/javascript", include_str!("page/room.js")),
    ("/timeline.js", "text/javascript", include_str!("page/timeline.js")),
    ("/tuning.js", "text/javascript", include_str!("page/tuning.js")),
    ("/vitals.js", "text/javascript", include_str!("page/vitals.js")),
];

/// All that the requests share.
pub(super) struct Routes {
    /// Who may ask.
    pub access: Access,
    /// There is none for a mind in a game.
    pub operator: Option<Operator>,
    /// There is none for a mind in another process.
    pub room: Option<Room>,
}

impl Routes {
    pub fn answer(&self, request: &Request) -> Response {
        let method = if request.method() == "HEAD" { "GET" } else { request.method().as_str() };
        let path = request.uri().path();
        if let ("GET", Some((_, sort, text))) = (method, PARTS.iter().find(|part| part.0 == path)) {
            return Response::found(sort, *text);
        }
        if let Err(refusal) = self.access.admit(request) {
            return Response::refusal(refusal.0, refusal.1);
        }
        match (method, path, &self.operator) {
            ("GET", "/", _) if self.room.is_some() => Response::found("text/html", ROOM),
            ("GET", "/" | "/operator", Some(_)) => Response::found("text/html", OPERATOR),
            ("GET", "/status", Some(operator)) => json(Ok(operator.status())),
            ("GET", "/presses-by-hour.csv", Some(operator)) => {
                Response::found("text/csv", presses::by_hour(&operator.vitals.tally()))
            }
            ("GET", "/presses-by-day.csv", Some(operator)) => {
                Response::found("text/csv", presses::by_day(&operator.vitals.tally()))
            }
            ("POST", "/restart", Some(operator)) => match operator.restart() {
                Ok(()) => Response {
                    status: StatusCode::ACCEPTED,
                    ..Response::found("text/plain", "the show is restarting")
                },
                Err(why) => Response::refusal(StatusCode::CONFLICT, why),
            },
            ("POST", "/api", _) => call(request, |call| match &self.room {
                Some(room) => room.call(call),
                None => Err(Fault::new("the control room can look only into the built-in mind")),
            }),
            ("POST", "/api/operator", Some(operator)) => {
                call(request, |period| operator.page(period))
            }
            _ => {
                let why = format!("there is nothing to {} at {}", excerpt(method), excerpt(path));
                Response::refusal(StatusCode::NOT_FOUND, why)
            }
        }
    }
}

/// Answers a request whose body is JSON.
fn call<Question: DeserializeOwned, Answer: Serialize>(
    request: &Request,
    answer: impl FnOnce(Question) -> Result<Answer, Fault>,
) -> Response {
    match serde_json::from_slice(request.body()) {
        Ok(question) => json(answer(question)),
        Err(why) => {
            let why = format!("that is not a call: {}", shortened(&why.to_string(), 400));
            Response::refusal(StatusCode::BAD_REQUEST, why)
        }
    }
}

fn json(answer: Result<impl Serialize, Fault>) -> Response {
    match answer.map(|answer| serde_json::to_string(&answer)) {
        Ok(Ok(text)) => Response::found("application/json", text),
        Ok(Err(why)) => Response::refusal(StatusCode::INTERNAL_SERVER_ERROR, why),
        Err(why) => Response::refusal(StatusCode::CONFLICT, why),
    }
}
