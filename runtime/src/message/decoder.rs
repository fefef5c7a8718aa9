use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::Arc;

use super::{SchemaId, SchemaStore};
use crate::datum::schema_for;
use crate::resolve::RecordName;
use crate::{Datum, Error, Limits, Readable, Resolver, Result, Schema, Viewable};

/// Senders choose the ids, so only so many are remembered.
const MAX_VERSIONS: usize = 1024;

/// Reads messages of either format, and of any version of a schema, as `T`.
///
/// The first message of a version asks the store and makes a plan; each later one costs one lookup.
/// Clone it for each thread. Clones share the store.
///
/// A message whose record has another name than `T`'s is a [mismatch](Error::is_mismatch), whatever
/// fields the two share. As in the specification, namespaces make no difference.
pub struct Decoder<T> {
    store: Arc<dyn SchemaStore>,
    reader: Option<Schema>,
    root_name: RecordName,
    limits: Limits,
    versions: BTreeMap<SchemaId, Version<T>>,
    scratch: Vec<u8>,
}

struct Version<T> {
    /// Or why this version cannot be read.
    resolver: Result<Resolver<T>, String>,
    omits_length: bool,
}

impl<T: Datum> Decoder<T> {
    /// Reads as `T`'s schema. A [`Value`](crate::Value) is read as it was written.
    ///
    /// A fingerprint that the store lacks, and that is `T`'s own, is taken to mean `T`'s schema.
    pub fn new(store: impl SchemaStore) -> Self {
        let reader = T::own_schema().cloned();
        Self {
            store: Arc::new(store),
            reader,
            root_name: RecordName::MustMatch,
            limits: Limits::new(),
            versions: BTreeMap::new(),
            scratch: Vec::new(),
        }
    }

    /// Reads as the schema `reader`, which is how a [`Value`](crate::Value) is given one.
    pub fn with_schema(store: impl SchemaStore, reader: &Schema) -> Result<Self> {
        Ok(Self { reader: schema_for::<T>(Some(reader))?.cloned(), ..Self::new(store) })
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, versions: BTreeMap::new(), ..self }
    }

    /// Reads a message's record whatever its name is, if it shares a field with the reader's.
    ///
    /// This is for a topic of one kind of record, whose producers invent names, as Spark does.
    /// Records in a union of several are still told apart by their names.
    #[must_use]
    pub fn any_root_name(self) -> Self {
        Self { root_name: RecordName::MayDiffer, versions: BTreeMap::new(), ..self }
    }

    /// Decodes one message.
    #[inline]
    pub fn decode<'de>(&'de mut self, message: &'de [u8]) -> Result<T>
    where
        T: Readable<'de>,
    {
        let (resolver, bytes) = self.open(message)?;
        resolver.decode(bytes)
    }

    /// Decodes one message over `place`, reusing its allocations.
    #[inline]
    pub fn decode_into<'de>(&'de mut self, message: &'de [u8], place: &mut T) -> Result<()>
    where
        T: Readable<'de>,
    {
        let (resolver, bytes) = self.open(message)?;
        resolver.decode_into(bytes, place)
    }

    /// Decodes one message as a view, which borrows from it.
    #[inline]
    pub fn decode_view<'de>(&'de mut self, message: &'de [u8]) -> Result<T::View<'de>>
    where
        T: Viewable,
    {
        let (resolver, bytes) = self.open(message)?;
        resolver.decode_view(bytes)
    }

    #[inline]
    fn open<'de>(&'de mut self, message: &'de [u8]) -> Result<(&'de Resolver<T>, &'de [u8])> {
        let (id, bytes) = SchemaId::of_message(message)?;
        if self.versions.len() >= MAX_VERSIONS && !self.versions.contains_key(&id) {
            self.versions.pop_first();
        }
        let version = match self.versions.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Version::fetch(
                &*self.store,
                id,
                self.reader.as_ref(),
                self.root_name,
                self.limits,
            )?),
        };
        let resolver = version.resolver.as_ref().map_err(Error::mismatch)?;
        if !version.omits_length {
            return Ok((resolver, bytes));
        }
        self.scratch.clear();
        crate::encode_into(bytes, &mut self.scratch)?;
        Ok((resolver, &self.scratch))
    }
}

impl<T: Datum> Version<T> {
    #[cold]
    fn fetch(
        store: &dyn SchemaStore,
        id: SchemaId,
        reader: Option<&Schema>,
        root_name: RecordName,
        limits: Limits,
    ) -> Result<Self> {
        let own =
            || reader.filter(|reader| id == SchemaId::Fingerprint(reader.fingerprint())).cloned();
        let writer = store.schema(id)?.or_else(own);
        let writer = writer
            .ok_or_else(|| Error::mismatch(format_args!("the store has no schema with {id}")))?;
        let resolver = Resolver::with_root_name(&writer, reader.unwrap_or(&writer), root_name);
        let resolver = resolver.map(|it| it.limits(limits)).map_err(|error| error.to_string());
        Ok(Self { resolver, omits_length: id.omits_length(&writer) })
    }
}

impl<T> Clone for Decoder<T> {
    fn clone(&self) -> Self {
        let (store, reader) = (Arc::clone(&self.store), self.reader.clone());
        let Self { root_name, limits, .. } = *self;
        Self { store, reader, root_name, limits, versions: BTreeMap::new(), scratch: Vec::new() }
    }
}

impl<T> fmt::Debug for Decoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("versions", &self.versions.keys()).finish_non_exhaustive()
    }
}
