//! Why a command did not succeed.

use pathema_protocol::Fault;

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The play or the command is wrong, and this says how.
    Usage(String),
    /// The run could not go on.
    Run(Fault),
    /// A test failed, and that has been reported.
    Reported,
}

impl Failure {
    /// From a report that is ready to print.
    pub(crate) fn report(report: Fault) -> Self {
        Self::Usage(report.to_string())
    }

    /// From a cause in words.
    pub fn usage(cause: impl std::fmt::Display) -> Self {
        Self::Usage(format!("error: {cause}"))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Usage(report) => formatter.write_str(report),
            Self::Run(fault) => write!(formatter, "error: {fault}"),
            Self::Reported => Ok(()),
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Run(fault)
    }
}
