//! One append's records of one schema, on their way to a staged file for each partition.
//!
//! Records gather in memory, and a file is open only while a block is added to it.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use avro_runtime::__private::data::{
    BlockLimits, count_empty_items, may_have_empty_items, write_block,
};
use avro_runtime::container::{WriteOptions, Writer};
use avro_runtime::{Error, Limits, Result, Schema, Value};
use foldhash::HashMap;

use super::Partition;
use super::level::Level;
use super::signature::Signature;
use crate::paths::At;

const ARRIVAL_BYTES: usize = 16 << 10;
/// Of all partitions' unfinished blocks together. Their buffers can be twice as large.
const MOST_BUFFERED: usize = 32 << 20;

pub(super) struct Lane {
    pub(super) schema: Schema,
    may_have_empty_items: bool,
    /// The weight that ends a block.
    block_size: usize,
    /// The most that a record can add to a block that is nearly full.
    largest_record: usize,
    most_empty_items: u64,
    limits: Limits,
    levels: Vec<Level>,
    /// It compresses and frames the blocks of every file, which all have its header.
    packer: Writer<Value, Vec<u8>>,
    header: Vec<u8>,
    by_short_signature: HashMap<u128, usize>,
    by_signature: HashMap<Signature, usize>,
    by_partition: HashMap<Partition, usize>,
    signature: Signature,
    /// Records end to end, each with its file, length and weight. Copying each straight to its block
    /// would have the next wait for memory.
    pub(super) arrivals: Vec<u8>,
    routes: Vec<(usize, usize, usize)>,
    files: Vec<Pending>,
    buffered: usize,
}

struct Pending {
    /// Its name in the stage.
    number: usize,
    block: Vec<u8>,
    records: u64,
    /// Bytes, and items that take none, which readers limit too.
    weight: usize,
    has_header: bool,
}

impl Lane {
    pub(super) fn new(schema: &Schema, levels: Vec<Level>, options: &WriteOptions) -> Result<Self> {
        let mut packer = options.clone().schema(schema).threads(1).writer(Vec::new())?;
        packer.flush()?;
        let header = std::mem::take(packer.get_mut());
        let may_have_empty_items = may_have_empty_items(schema);
        let BlockLimits { mut size, most_bytes, most_empty_items, limits } =
            BlockLimits::of(&packer);
        if may_have_empty_items {
            size = size.min(usize::try_from(most_empty_items / 2).unwrap_or(usize::MAX));
        }
        Ok(Self {
            schema: schema.clone(),
            may_have_empty_items,
            block_size: size,
            largest_record: most_bytes - size,
            most_empty_items: most_empty_items.saturating_sub(size as u64),
            limits,
            levels,
            packer,
            header,
            by_short_signature: HashMap::default(),
            by_signature: HashMap::default(),
            by_partition: HashMap::default(),
            signature: Signature::default(),
            arrivals: Vec::new(),
            routes: Vec::new(),
            files: Vec::new(),
            buffered: 0,
        })
    }

    /// The file of the record that `arrivals` has from `start`, by the levels. `folders` has that of each staged file.
    #[inline]
    pub(super) fn file_by_levels(
        &mut self,
        start: usize,
        folders: &mut Vec<String>,
    ) -> Result<usize> {
        let record = &self.arrivals[start..];
        self.signature.clear();
        self.levels.iter().try_for_each(|level| level.sign(record, &mut self.signature))?;
        let short = self.signature.short();
        let known = short.map_or_else(
            || self.by_signature.get(&self.signature),
            |it| self.by_short_signature.get(&it),
        );
        if let Some(&file) = known {
            return Ok(file);
        }
        let partition = self
            .levels
            .iter()
            .try_fold(Partition::new(), |above, level| level.name(record, above))?;
        let file = self.file_of(partition, folders)?;
        match short {
            Some(short) => self.by_short_signature.insert(short, file),
            None => self.by_signature.insert(self.signature.clone(), file),
        };
        Ok(file)
    }

    pub(super) fn file_of(
        &mut self,
        partition: Partition,
        folders: &mut Vec<String>,
    ) -> Result<usize> {
        if let Some(&file) = self.by_partition.get(&partition) {
            return Ok(file);
        }
        let (number, folder) = (folders.len(), partition.folder()?);
        folders.push(folder);
        self.files.push(Pending {
            number,
            block: Vec::new(),
            records: 0,
            weight: 0,
            has_header: false,
        });
        self.by_partition.insert(partition, self.files.len() - 1);
        Ok(self.files.len() - 1)
    }

    /// Refuses a record that is too large for a block, or else counts its items of no bytes.
    #[inline]
    pub(super) fn admit(&self, record: &[u8]) -> Result<u64> {
        let count = if self.may_have_empty_items {
            count_empty_items(record, &self.schema, &self.limits)?
        } else {
            0
        };
        match record.len() <= self.largest_record && count <= self.most_empty_items {
            true => Ok(count),
            false => Err(Error::invalid("the record is too large for a block")),
        }
    }

    /// Takes the record that `arrivals` has from `start`. After an error, what is staged is of no use.
    #[inline]
    pub(super) fn add(
        &mut self,
        file: usize,
        start: usize,
        empty_items: u64,
        stage: &Path,
    ) -> Result<()> {
        let length = self.arrivals.len() - start;
        self.routes.push((file, length, length.max(1) + empty_items as usize));
        if self.arrivals.len() + self.routes.len() > ARRIVAL_BYTES {
            self.distribute(stage)
        } else {
            Ok(())
        }
    }

    fn distribute(&mut self, stage: &Path) -> Result<()> {
        let mut start = 0;
        for index in 0..self.routes.len() {
            let (file, length, weight) = self.routes[index];
            let pending = &mut self.files[file];
            pending.block.extend_from_slice(&self.arrivals[start..start + length]);
            pending.records += 1;
            pending.weight += weight;
            self.buffered += weight;
            start += length;
            if pending.weight >= self.block_size {
                self.write_out(file, stage)?;
            }
        }
        self.arrivals.clear();
        self.routes.clear();
        if self.buffered > MOST_BUFFERED { self.write_all(stage) } else { Ok(()) }
    }

    pub(super) fn flush(&mut self, stage: &Path) -> Result<()> {
        self.distribute(stage).and_then(|()| self.write_all(stage))
    }

    fn write_all(&mut self, stage: &Path) -> Result<()> {
        (0..self.files.len()).try_for_each(|file| self.write_out(file, stage))
    }

    fn write_out(&mut self, file: usize, stage: &Path) -> Result<()> {
        let is_one_of_few = self.files.len().saturating_mul(self.block_size) <= MOST_BUFFERED;
        let pending = &mut self.files[file];
        if pending.records == 0 {
            return Ok(());
        }
        self.packer.get_mut().clear();
        if !std::mem::replace(&mut pending.has_header, true) {
            self.packer.get_mut().extend_from_slice(&self.header);
        }
        write_block(&mut self.packer, std::mem::take(&mut pending.records), &pending.block)?;
        self.packer.flush()?;
        pending.block.clear();
        pending.block.shrink_to(if is_one_of_few { 2 * self.block_size } else { 0 });
        self.buffered -= std::mem::take(&mut pending.weight);
        let path = stage.join(pending.number.to_string());
        File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut it| it.write_all(self.packer.get_mut()))
            .at(&path)
    }
}
