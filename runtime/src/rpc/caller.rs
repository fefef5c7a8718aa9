//! The client's side of a call, on any transport.

use std::fmt;
use std::sync::Arc;

use super::call::SYSTEM_ERROR;
use super::catalog::{Catalog, Part};
use super::channel::{Answer, Link, Outgoing};
use super::error::Failure;
use super::pairing::Pairing;
use super::{Channel, Error, Metadata, Protocol};
use crate::binary::{Decoder, RawSource};
use crate::json::{Converter, Form};
use crate::resolve::{Reading, RecordName};
use crate::{Decode, Encode, Encoder, Limits, Result};

/// A call with no metadata and the empty name, which only makes the handshake.
pub(super) const PING: [u8; 2] = [0, 0];

/// A channel, and the protocol that calls over it are written in.
#[derive(Clone)]
pub struct Caller {
    pub(super) channel: Channel,
    pub(super) catalog: Arc<Catalog>,
    link: Arc<dyn Link>,
}

impl Caller {
    pub(super) fn new(channel: Channel, catalog: Arc<Catalog>) -> Self {
        Self { link: channel.link(&catalog), channel, catalog }
    }

    pub(super) async fn ping(&self) -> Result<Protocol, Error> {
        let call = Outgoing { bytes: PING.into(), message: None, channel: &self.channel };
        let answer = self.link.exchange(call).await.map_err(Failure::into_error)?;
        check_ping(answer.reply.as_deref().unwrap_or_default()).map_err(Error::Transport)?;
        Ok(answer.pairing.theirs.protocol.clone())
    }

    /// `write` is given the index of the message, and writes its parameters.
    pub(super) fn prepare(
        &self,
        message: &str,
        write: impl FnOnce(usize, &mut Encoder<'_>) -> Result<()>,
    ) -> Result<(usize, Vec<u8>)> {
        let index = self.catalog.index(message);
        let index = index.ok_or_else(|| self.catalog.lacks("client", message))?;
        let mut bytes = Vec::with_capacity(256);
        Encoder::append(&mut bytes, &self.channel.limits(), |out| {
            Metadata::encode(&self.channel.metadata, out)?;
            message.encode(out).and_then(|()| write(index, out))
        })?;
        Ok((index, bytes))
    }

    /// Makes a prepared call, and reads its response or its declared error.
    pub(super) async fn call<T, E>(
        &self,
        (index, bytes): (usize, Vec<u8>),
        read_response: fn(&Reading, &[u8]) -> Result<T>,
        read_error: fn(&Reading, &[u8]) -> Result<E>,
    ) -> Result<T, Error<E>> {
        let call = Outgoing { bytes, message: Some(index), channel: &self.channel };
        let Answer { pairing, reply } =
            self.link.exchange(call).await.map_err(Failure::into_error)?;
        let outcome = match &reply {
            Some(reply) => {
                let (metadata, outcome) = open(reply, &pairing.limits).map_err(unreadable)?;
                self.channel.on_reply_metadata.iter().for_each(|observe| observe(&metadata));
                outcome
            }
            None => Outcome::Response(&[]),
        };
        match outcome {
            // Whatever the server makes of a one-way message, the caller wants nothing from it.
            Outcome::Response(_) if self.catalog.message(index).one_way => {
                let nothing = self.catalog.schema(index, Part::Response);
                let reading = Reading::new(nothing, nothing, RecordName::MayDiffer, pairing.limits);
                reading.and_then(|reading| read_response(&reading, &[])).map_err(unreadable)
            }
            Outcome::Response(bytes) => {
                let reading = pairing.reading(index, Part::Response);
                reading.and_then(|reading| read_response(reading, bytes)).map_err(unreadable)
            }
            Outcome::System(text) => Err(Error::System(text)),
            Outcome::Thrown(bytes) => {
                let reading = pairing.reading(index, Part::Errors);
                Err(match reading.and_then(|reading| read_error(reading, bytes)) {
                    Ok(error) => Error::Declared(error),
                    Err(error) => as_text(&pairing, index, bytes)
                        .map_or_else(|_| unreadable(error), Error::System),
                })
            }
        }
    }
}

fn open<'a>(reply: &'a [u8], limits: &Limits) -> Result<(Metadata, Outcome<'a>)> {
    if reply.is_empty() {
        return Err(crate::Error::truncated(
            "it is empty, as from a server that lacks the message or cannot read its parameters",
        ));
    }
    let mut decoder = Decoder::new(reply, limits);
    let metadata = Metadata::decode(&mut decoder)?;
    let (is_error, rest) = (decoder.boolean()?, decoder.input.rest());
    let outcome = match is_error {
        false => Outcome::Response(rest),
        true if decoder.long()? != i64::from(SYSTEM_ERROR) => Outcome::Thrown(rest),
        true => Outcome::System(String::from_utf8_lossy(decoder.input.bytes()?).into()),
    };
    Ok((metadata, outcome))
}

/// The reply to a ping is empty or `void`, unless the server refuses the client's protocol.
pub(super) fn check_ping(reply: &[u8]) -> Result<()> {
    match open(reply, &Limits::new()) {
        Ok((_, Outcome::System(text))) => Err(crate::Error::mismatch(text)),
        _ => Ok(()),
    }
}

enum Outcome<'a> {
    Response(&'a [u8]),
    System(String),
    /// The error union, with its branch index.
    Thrown(&'a [u8]),
}

fn unreadable<E>(cause: crate::Error) -> Error<E> {
    Error::Transport(cause.in_part("the reply"))
}

/// An error that only the server's protocol can hold.
fn as_text(pairing: &Pairing, index: usize, bytes: &[u8]) -> Result<String> {
    let schema = pairing.theirs.schema(pairing.their_index(index)?, Part::Errors);
    let mut json = Vec::new();
    Converter::new(schema, Form::Avro).limits(pairing.limits).to_json(bytes, &mut json)?;
    Ok(String::from_utf8_lossy(&json).into())
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.channel.fmt(f)
    }
}
