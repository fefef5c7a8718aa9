//! The structure as a dataset stores it, with every schema that its files have.

use std::fmt;

use avro_runtime::__private::data::{check_every_value, mismatch};
use avro_runtime::{Error, Result, Schema, Value, idl};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::structure::Partitioning;
use super::widen::{with_fields_of, with_null_defaults};
use super::{By, Serializer, Structure};

const FORMAT: u64 = 1;

#[derive(Clone)]
pub(super) struct Stored {
    serializer: String,
    partitioner: Rule,
    /// The last can read all the others. It may be one that no file has, but that joins their fields.
    pub(super) schemas: Vec<Schema>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
enum Rule {
    Levels(Vec<String>),
    Own(String),
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        json!(self).fmt(f)
    }
}

/// What `structure.json` has.
#[derive(Deserialize, Serialize)]
struct Document {
    format: u64,
    partitioner: Rule,
    /// As text, which keeps their numbers exact and their nesting out of the way.
    schemas: Vec<String>,
    serializer: String,
}

/// The one part that every format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

impl Stored {
    pub(super) fn of<S: Serializer>(structure: &Structure<S>) -> Self {
        let partitioner = match &structure.partitioning {
            Partitioning::Levels(levels) => {
                Rule::Levels(levels.iter().map(By::to_string).collect())
            }
            Partitioning::Own(name, _) => Rule::Own(name.clone()),
        };
        let serializer = &structure.serializer;
        Self {
            serializer: serializer.name().into(),
            partitioner,
            schemas: vec![serializer.schema().clone()],
        }
    }

    pub(super) fn parse(text: &[u8]) -> Result<Self> {
        let Version { format } = serde_json::from_slice(text).map_err(damaged)?;
        if format != FORMAT {
            return Err(Error::invalid(format_args!(
                "the dataset has format {format}, and this version reads format {FORMAT}"
            )));
        }
        let Document { partitioner, schemas, serializer, .. } =
            serde_json::from_slice(text).map_err(damaged)?;
        if schemas.is_empty() {
            return Err(damaged("it has no schema"));
        }
        let schemas = schemas.iter().map(|text| Ok(idl::Schema::parse_lenient(text)?.into()));
        Ok(Self { serializer, partitioner, schemas: schemas.collect::<Result<_>>()? })
    }

    pub(super) fn to_json(&self) -> String {
        let document = Document {
            format: FORMAT,
            partitioner: self.partitioner.clone(),
            schemas: self.schemas.iter().map(Schema::to_string).collect(),
            serializer: self.serializer.clone(),
        };
        format!("{:#}\n", json!(document))
    }

    pub(super) fn structure(&self) -> Structure<super::Avro<Value>> {
        let mut structure = Structure::of_schema(self.newest());
        structure.serializer.is_stored = true;
        structure.serializer.name.clone_from(&self.serializer);
        structure.partitioning = match &self.partitioner {
            Rule::Levels(levels) => {
                Partitioning::Levels(levels.iter().filter_map(|it| it.parse().ok()).collect())
            }
            Rule::Own(name) => Partitioning::Own(name.clone(), None),
        };
        structure
    }

    pub(super) fn newest(&self) -> &Schema {
        self.schemas.last().expect("there is always one")
    }

    pub(super) fn check_same(&self, other: &Self) -> Result<()> {
        let differs = |what, ours: &dyn fmt::Display, theirs: &dyn fmt::Display| {
            Err(mismatch(format_args!("the dataset's {what} is {ours}, not {theirs}")))
        };
        match (self.serializer == other.serializer, self.partitioner == other.partitioner) {
            (false, _) => differs("serializer", &self.serializer, &other.serializer),
            (_, false) => differs("partitioner", &self.partitioner, &other.partitioner),
            _ => Ok(()),
        }
    }

    /// Lets files have `schema`, and says whether it is one more.
    pub(super) fn admit(&mut self, schema: &Schema) -> Result<bool> {
        if self.schemas.iter().any(|known| known.is_wire_identical(schema)) {
            return Ok(false);
        }
        let newest = with_null_defaults(self.newest());
        let loses_nothing =
            |writer, reader| check_every_value(writer, reader).is_ok_and(|it| it.is_empty());
        let can_succeed = self.check_successor(schema, schema).is_ok();
        if loses_nothing(schema, &newest) && !(can_succeed && loses_nothing(&newest, schema)) {
            if !loses_nothing(schema, self.newest()) {
                self.schemas.pop();
                self.schemas.push(newest);
            }
            self.schemas.insert(0, schema.clone());
            return Ok(true);
        }
        if can_succeed {
            self.schemas.push(schema.clone());
            return Ok(true);
        }
        let widened = with_null_defaults(&with_fields_of(schema, &newest));
        self.check_successor(&widened, schema).map_err(|cause| {
            mismatch(format_args!("the schema is not compatible with the dataset's: {cause}"))
        })?;
        self.schemas.extend((!widened.is_wire_identical(schema)).then(|| schema.clone()));
        self.schemas.push(widened);
        Ok(true)
    }

    /// The newest schema must read every file, those of the schema being `added` too, and must keep
    /// each field that programs may count on.
    fn check_successor(&self, successor: &Schema, added: &Schema) -> Result<()> {
        for schema in [added].into_iter().chain(&self.schemas) {
            check_every_value(schema, successor)?;
        }
        match check_every_value(self.newest(), successor)?.field {
            Some(field) => Err(mismatch(format_args!("it lacks the field {field}"))),
            None => Ok(()),
        }
    }
}

fn damaged(cause: impl fmt::Display) -> Error {
    Error::invalid(format_args!("the structure is damaged: {cause}"))
}
