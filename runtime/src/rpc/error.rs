//! Why a call failed.

use std::{fmt, io};

/// Why a call failed. `E` is what the message declares that it throws.
///
/// A handler returns a declared error with `Err(error.into())` or `?`.
///
/// ```
/// use avro_runtime::rpc::Error;
///
/// let error: Error<String> = "sold out".to_owned().into();
/// assert_eq!(error.declared().map(String::as_str), Some("sold out"));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error<E = !> {
    /// An error that the message declares.
    Declared(E),
    /// The string error that any message can give.
    System(String),
    /// A handler's own trouble. The server logs it, and the caller gets a `System` error without it.
    Internal(String),
    /// The call did not reach the service, so it is safe to make again.
    Unsent(crate::Error),
    /// No reply came, or none that could be read. The call may have run.
    Transport(crate::Error),
}

impl<E> Error<E> {
    /// The string error that any message can give. The caller sees its text.
    pub fn system(message: impl fmt::Display) -> Self {
        Self::System(message.to_string())
    }

    /// A failure whose text is for the server's log alone, as in `.map_err(Error::internal)?`.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// The declared error, if it is one.
    pub fn declared(&self) -> Option<&E> {
        match self {
            Self::Declared(error) => Some(error),
            _ => None,
        }
    }

    /// Whether the client gave up waiting.
    pub fn is_timeout(&self) -> bool {
        matches!(self, Self::Unsent(error) | Self::Transport(error)
            if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::TimedOut))
    }
}

impl<E> From<E> for Error<E> {
    fn from(declared: E) -> Self {
        Self::Declared(declared)
    }
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared(error) => error.fmt(f),
            Self::System(text) | Self::Internal(text) => f.write_str(text),
            Self::Unsent(error) => write!(f, "the call was not sent: {error}"),
            Self::Transport(error) => write!(f, "the call may have run: {error}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> std::error::Error for Error<E> {}

/// Why a link has no reply to give.
pub(super) enum Failure {
    Unsent(crate::Error),
    Lost(crate::Error),
}

impl Failure {
    pub(super) fn into_error<E>(self) -> Error<E> {
        match self {
            Self::Unsent(error) => Error::Unsent(error),
            Self::Lost(error) => Error::Transport(error),
        }
    }
}
