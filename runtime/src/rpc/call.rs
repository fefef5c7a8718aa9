//! Requests and replies on the wire, as the generated stubs make and take them.

use std::collections::HashMap;
use std::convert::Infallible;

use super::{Channel, Error, Protocol};
use crate::adapter::{DecodeAs, EncodeAs};
use crate::binary::{Decoder, RawSource};
use crate::{Decode, DecodeOwned, Encode, Encoder, Limits, Result};

/// The branch of a reply's error union that holds the string. Declared errors follow it.
const SYSTEM_ERROR: u32 = 0;

/// Requests and replies both start with a map of metadata, which is empty in ours.
fn with_metadata(write: impl FnOnce(&mut Encoder<'_>) -> Result<()>) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(256);
    bytes.push(0);
    Encoder::append(&mut bytes, &Limits::new(), write)?;
    Ok(bytes)
}

fn skip_metadata(decoder: &mut Decoder<'_>) -> Result<()> {
    HashMap::<&str, &[u8]>::decode(decoder).map(drop)
}

/// A call as a server receives it.
pub struct Call<'a> {
    message: &'a str,
    parameters: &'a [u8],
}

/// An encoded reply, or none for a one-way message.
pub struct Reply(pub(super) Option<Vec<u8>>);

impl Reply {
    pub(super) fn refusal(error: &crate::Error) -> Self {
        Self::failure::<Infallible>(Error::system(format_args!("bad request: {error}")))
    }

    fn failure<E: Encode>(error: Error<E>) -> Self {
        Self::encode(true, |out| {
            let text = match &error {
                Error::Declared(declared) => return declared.encode_branch(out, SYSTEM_ERROR),
                Error::System(text) => text,
                // Its text describes the server's own affairs.
                Error::Transport(_) => "the server could not complete the call",
            };
            out.output.count(SYSTEM_ERROR as usize);
            text.encode(out)
        })
    }

    fn encode(is_error: bool, write: impl FnOnce(&mut Encoder<'_>) -> Result<()>) -> Self {
        match with_metadata(|out| is_error.encode(out).and_then(|()| write(out))) {
            Ok(bytes) => Self(Some(bytes)),
            Err(error) => Self::unencodable(&error),
        }
    }

    fn unencodable(error: &crate::Error) -> Self {
        Self::failure::<Infallible>(Error::system(format_args!(
            "the reply could not be encoded: {error}"
        )))
    }
}

impl<'a> Call<'a> {
    pub(super) fn parse(request: &'a [u8]) -> Result<Self> {
        let mut decoder = Decoder::new(request, &Limits::new());
        skip_metadata(&mut decoder)?;
        Ok(Self { message: decoder.input.str()?, parameters: decoder.input.rest() })
    }

    /// The name of the message.
    pub fn message(&self) -> &'a str {
        self.message
    }

    /// Runs the handler of a two-way message, whose response is written by `A`.
    pub async fn answer<A, P, T, E, F>(self, handler: impl FnOnce(P) -> F) -> Reply
    where
        A: EncodeAs<T>,
        P: DecodeOwned,
        E: Encode,
        F: Future<Output = Result<T, Error<E>>>,
    {
        let handling = match crate::from_slice(self.parameters) {
            Ok(parameters) => handler(parameters),
            Err(error) => return Reply::refusal(&error),
        };
        match handling.await {
            Ok(response) => Reply::encode(false, |out| A::encode(&response, out)),
            Err(error) => Reply::failure(error),
        }
    }

    /// Runs the handler of a one-way message.
    pub async fn accept<P: DecodeOwned, F: Future<Output = ()>>(
        self,
        handler: impl FnOnce(P) -> F,
    ) -> Reply {
        let handling = match crate::from_slice(self.parameters) {
            Ok(parameters) => handler(parameters),
            Err(error) => return Reply::refusal(&error),
        };
        handling.await;
        Reply(None)
    }

    /// Answers a message that the protocol lacks.
    pub fn unknown(self) -> Reply {
        Reply::refusal(&crate::Error::invalid(format_args!(
            "there is no message {:.100}",
            self.message
        )))
    }
}

async fn exchange(
    channel: &Channel,
    protocol: &Protocol,
    message: &str,
    parameters: impl Encode,
) -> Result<Option<Vec<u8>>> {
    if !std::ptr::eq(protocol, channel.protocol)
        && !protocol.shares_message(channel.protocol, message)
    {
        let server = &channel.protocol.name;
        return Err(crate::Error::mismatch(format_args!(
            "{server} has no message {message} with these types"
        )));
    }
    let request =
        with_metadata(move |out| message.encode(out).and_then(|()| parameters.encode(out)))?;
    Ok(channel.service.respond(&request).await)
}

/// Calls a two-way message, whose response is read by `A`.
pub async fn request<A, P, T, E>(
    channel: &Channel,
    protocol: &Protocol,
    message: &str,
    parameters: P,
) -> Result<T, Error<E>>
where
    A: for<'de> DecodeAs<'de, T>,
    P: Encode,
    E: DecodeOwned,
{
    let reply = exchange(channel, protocol, message, parameters).await.map_err(Error::Transport)?;
    read_reply::<A, T, E>(&reply.unwrap_or_default())
}

/// Calls a one-way message.
pub async fn send(
    channel: &Channel,
    protocol: &Protocol,
    message: &str,
    parameters: impl Encode,
) -> Result<(), Error> {
    let reply = exchange(channel, protocol, message, parameters).await.map_err(Error::Transport)?;
    reply.map_or(Ok(()), |refusal| read_reply::<crate::adapter::Plain, (), Infallible>(&refusal))
}

fn read_reply<A: for<'de> DecodeAs<'de, T>, T, E: DecodeOwned>(
    reply: &[u8],
) -> Result<T, Error<E>> {
    let read = |decoder: &mut Decoder<'_>| {
        skip_metadata(decoder)?;
        if !decoder.boolean()? {
            return A::decode(decoder).map(Ok);
        }
        Ok(Err(match decoder.branch(1 + E::SHAPE.branches)? {
            SYSTEM_ERROR => Error::System(String::decode(decoder)?),
            branch => Error::Declared(E::decode_branch(decoder, branch - 1)?),
        }))
    };
    Decoder::whole(reply, &Limits::new(), read).map_err(Error::Transport)?
}
