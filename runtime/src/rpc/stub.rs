//! What generated clients call.

use std::marker::PhantomData;

use super::call::SYSTEM_ERROR;
use super::caller::Caller;
use super::catalog::Catalog;
use super::{Channel, Error, Protocol};
use crate::adapter::{DecodeAs, Plain};
use crate::binary::{Fresh, Task};
use crate::resolve::Reading;
use crate::{Decode, DecodeOwned, Encode, Result, Source};

/// Reads a declared error from the error union.
struct Thrown<E>(PhantomData<E>);

impl<'de, E: Decode<'de>> Task<'de> for Thrown<E> {
    type Output = E;

    fn run<S: Source<'de>>(self, source: &mut S) -> Result<E> {
        match source.branch(1 + E::SHAPE.branches)? {
            SYSTEM_ERROR => Err(crate::__private::no_such_index()),
            branch => E::decode_branch(source, branch - 1),
        }
    }
}

/// What a generated client holds.
pub fn caller(channel: Channel, protocol: &'static Protocol) -> Caller {
    Caller::new(channel, Catalog::of(protocol))
}

/// The channel of a blocking client.
pub fn blocking(mut channel: Channel) -> Channel {
    channel.is_blocking = true;
    channel
}

/// Calls a two-way message, whose response is read by `A`.
pub async fn request<A, P, T, E>(
    caller: &Caller,
    message: &str,
    parameters: P,
) -> Result<T, Error<E>>
where
    A: for<'de> DecodeAs<'de, T>,
    P: Encode,
    E: DecodeOwned,
{
    let call = caller.prepare(message, move |_, out| parameters.encode(out));
    let response = |reading: &Reading, bytes: &[u8]| reading.whole(bytes, Fresh::<A, T>::NEW);
    let error = |reading: &Reading, bytes: &[u8]| reading.whole(bytes, Thrown(PhantomData));
    caller.call(call.map_err(Error::Unsent)?, response, error).await
}

/// Calls a one-way message.
pub async fn send(caller: &Caller, message: &str, parameters: impl Encode) -> Result<(), Error> {
    request::<Plain, _, (), !>(caller, message, parameters).await
}
