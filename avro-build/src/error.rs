use std::fmt;

/// Why schemas did not compile. It shows each problem with its source line, as rustc does.
pub struct Error(Cause);

enum Cause {
    Schemas(avro_idl::Error),
    Other(String),
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Cause::Other(message.to_string()))
    }

    /// The first problem and its place, on one line.
    pub fn summary(&self) -> String {
        match &self.0 {
            Cause::Schemas(error) => error.summary(),
            Cause::Other(message) => message.clone(),
        }
    }
}

impl From<avro_idl::Error> for Error {
    fn from(error: avro_idl::Error) -> Self {
        Self(Cause::Schemas(error))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the Avro schemas did not compile\n\n")?;
        match &self.0 {
            Cause::Schemas(error) => f.write_str(&error.render()),
            Cause::Other(message) => write!(f, "error: {message}"),
        }
    }
}

/// The same as `Display`, since this is what `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
