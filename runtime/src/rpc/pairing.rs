//! How one side reads what the other writes. Each message is resolved on its first use, so one that
//! is missing or incompatible leaves the rest usable.

use std::sync::{Arc, OnceLock};

use super::catalog::{Catalog, Part};
use crate::resolve::{Reading, RecordName};
use crate::{Error, Limits, Result};

pub(super) struct Pairing {
    pub(super) ours: Arc<Catalog>,
    pub(super) theirs: Arc<Catalog>,
    pub(super) limits: Limits,
    /// For each of our messages.
    messages: Vec<Paired>,
}

struct Paired {
    their_index: Option<usize>,
    readings: [OnceLock<Result<Reading>>; 3],
}

impl Pairing {
    pub(super) fn new(ours: &Arc<Catalog>, theirs: &Arc<Catalog>, limits: Limits) -> Arc<Self> {
        let messages = ours.protocol.messages.iter().map(|message| Paired {
            their_index: theirs.index(&message.name),
            readings: Default::default(),
        });
        let messages = messages.collect();
        Arc::new(Self { ours: Arc::clone(ours), theirs: Arc::clone(theirs), limits, messages })
    }

    /// Where the other side has our message `index`.
    pub(super) fn their_index(&self, index: usize) -> Result<usize> {
        let missing = || self.theirs.lacks("other side", &self.ours.message(index).name);
        self.messages[index].their_index.ok_or_else(missing)
    }

    /// On a connection with state, the two must agree on whether a message has a reply.
    #[cfg(feature = "netty")]
    pub(super) fn check_one_way(&self, index: usize) -> Result<()> {
        let (ours, theirs) =
            (self.ours.message(index), self.theirs.message(self.their_index(index)?));
        match ours.one_way == theirs.one_way {
            true => Ok(()),
            false => Err(Error::mismatch(format_args!(
                "the message {} is one-way in only one of the two protocols",
                ours.name
            ))),
        }
    }

    pub(super) fn reading(&self, index: usize, part: Part) -> Result<&Reading> {
        let reading = self.messages[index].readings[part as usize].get_or_init(|| {
            let written = self.theirs.schema(self.their_index(index)?, part);
            // The message's name tells what its request and response are, but not which error.
            let root_name = match part {
                Part::Request | Part::Response => RecordName::MayDiffer,
                Part::Errors => RecordName::MustMatch,
            };
            Reading::new(written, self.ours.schema(index, part), root_name, self.limits)
        });
        reading.as_ref().map_err(Error::mismatch)
    }
}
