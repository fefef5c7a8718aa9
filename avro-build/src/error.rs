use std::fmt;

/// Why schemas did not compile. It shows each problem with its source line, as rustc does.
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }
}

impl From<avro_idl::Error> for Error {
    fn from(error: avro_idl::Error) -> Self {
        Self(error.render())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the Avro schemas did not compile\n\n{}", self.0)
    }
}

/// The same as `Display`, since this is what `main` shows.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
