//! Calls to the services that `avro-build` generates from protocols.
//!
//! For a protocol `Greeter` it generates a trait `Greeter` to implement, a `GreeterServer` that
//! makes an implementation a [`Service`], and a `GreeterClient` that calls one over a [`Channel`]:
//!
//! ```text
//! let client = GreeterClient::new(GreeterServer::new(MyGreeter));
//! let greeting = client.hello("Ada".into()).await?;
//! ```
//!
//! Calls are encoded as Avro RPC has them on the wire. They need no particular async runtime.

pub(crate) mod call;

use std::convert::Infallible;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

pub use avro_idl::Protocol;

use call::{Call, Reply};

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
pub enum Error<E = Infallible> {
    /// An error that the message declares.
    Declared(E),
    /// The string error that any message can give.
    System(String),
    /// The call or its reply could not be encoded, delivered or decoded.
    Transport(crate::Error),
}

impl<E> Error<E> {
    /// The string error that any message can give. The caller sees its text.
    pub fn system(message: impl fmt::Display) -> Self {
        Self::System(message.to_string())
    }

    /// The declared error, if it is one.
    pub fn declared(&self) -> Option<&E> {
        match self {
            Self::Declared(error) => Some(error),
            _ => None,
        }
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
            Self::System(message) => f.write_str(message),
            Self::Transport(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> std::error::Error for Error<E> {}

/// Answers the calls of one protocol. Each generated `...Server` is one.
pub trait Service: Send + Sync + 'static {
    /// The protocol that it serves.
    fn protocol(&self) -> &'static Protocol;

    #[doc(hidden)]
    fn dispatch(&self, call: Call<'_>) -> impl Future<Output = Reply> + Send;

    /// Answers an encoded call: metadata, the message's name and its parameters, with no handshake.
    /// The reply is metadata, an error flag and a value. A one-way message has none.
    fn respond(&self, request: &[u8]) -> impl Future<Output = Option<Vec<u8>>> + Send {
        async move {
            match Call::parse(request) {
                Ok(call) => self.dispatch(call).await.0,
                Err(error) => Reply::refusal(&error).0,
            }
        }
    }
}

type Response<'a> = Pin<Box<dyn Future<Output = Option<Vec<u8>>> + Send + 'a>>;

/// [`Service`] in a form that can stand behind a pointer.
trait AnyService: Send + Sync {
    fn respond<'a>(&'a self, request: &'a [u8]) -> Response<'a>;
}

impl<S: Service> AnyService for S {
    fn respond<'a>(&'a self, request: &'a [u8]) -> Response<'a> {
        Box::pin(Service::respond(self, request))
    }
}

/// A client's way to a service, cheap to clone. A [`Service`] in the same process converts into one.
#[derive(Clone)]
pub struct Channel {
    protocol: &'static Protocol,
    service: Arc<dyn AnyService>,
}

impl<S: Service> From<S> for Channel {
    fn from(service: S) -> Self {
        Self { protocol: service.protocol(), service: Arc::new(service) }
    }
}

impl fmt::Debug for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Channel({})", self.protocol.name)
    }
}
