//! Finds a record's folder in its encoded bytes.

use avro_runtime::__private::data::take_long;
use avro_runtime::json::{Converter, Form};
use avro_runtime::logical::Date;
use avro_runtime::text::Parser;
use avro_runtime::{Error, Result, Schema};

use super::signature::Signature;
use super::walk::Walk;
use super::{By, Partition};

/// A level, bound to one schema.
pub(super) struct Level {
    key: String,
    path: Vec<String>,
    walk: Walk,
}

/// A level's value in one record.
enum Found<'a> {
    Value(&'a Schema, &'a [u8]),
    Day(i64),
    Constant(&'a str),
}

const MAX_PATH_LENGTH: usize = 8;

impl Level {
    pub(super) fn new(by: &By, schema: &Schema) -> Result<Self> {
        let path: Vec<_> = by.path.split_terminator('.').map(String::from).collect();
        let walk = match path.len() {
            ..=MAX_PATH_LENGTH if !by.key().is_empty() => {
                Walk::new(schema.model().root(), &path, by.kind, schema.model())
            }
            _ => Err(format!("a path has from 1 to {MAX_PATH_LENGTH} fields")),
        };
        let walk = walk
            .map_err(|cause| Error::invalid(format_args!("cannot partition by {by}: {cause}")))?;
        Ok(Self { key: by.key(), path, walk })
    }

    /// `branches` gets the index of each union's branch on the way.
    #[inline]
    fn find<'a>(&'a self, mut record: &'a [u8], branches: &mut Signature) -> Result<Found<'a>> {
        let mut walk = &self.walk;
        loop {
            walk = match walk {
                Walk::Field(before, then) => {
                    before.iter().try_for_each(|field| field.take(&mut record).map(drop))?;
                    then
                }
                Walk::Union(walks) => {
                    let index = take_long(&mut record)?;
                    branches.add(&(index as u32).to_le_bytes());
                    walks
                        .get(index as usize)
                        .ok_or_else(|| Error::invalid("a union has no such branch"))?
                }
                Walk::Value(schema, extent) => {
                    return Ok(Found::Value(schema, extent.take(&mut record)?));
                }
                Walk::Day(ticks) => {
                    return Ok(Found::Day(take_long(&mut record)?.div_euclid(*ticks)));
                }
                Walk::Constant(text) => return Ok(Found::Constant(text)),
            };
        }
    }

    #[inline]
    pub(super) fn sign(&self, record: &[u8], signature: &mut Signature) -> Result<()> {
        match self.find(record, signature)? {
            Found::Value(_, bytes) => signature.add(bytes),
            Found::Day(day) => signature.add(&day.to_le_bytes()),
            Found::Constant(_) => {}
        }
        Ok(())
    }

    pub(super) fn name(&self, record: &[u8], above: Partition) -> Result<Partition> {
        let value = match self.find(record, &mut Signature::default())? {
            Found::Constant(text) => text.into(),
            Found::Day(day) => {
                Date(day.try_into().map_err(|_| Error::invalid("a day is out of range"))?)
                    .to_string()
            }
            Found::Value(schema, bytes) => folder_value(schema, bytes)?,
        };
        Ok(above.with(&self.key, value))
    }

    /// How folders spell the value that someone typed as `text`, for each type that it can be.
    pub(super) fn spellings(&self, text: &str) -> Result<Vec<String>> {
        if text.is_empty() {
            return Ok(vec![String::new()]);
        }
        let (mut pending, mut outcomes, mut names) = (vec![&self.walk], Vec::new(), Vec::new());
        while let Some(walk) = pending.pop() {
            match walk {
                Walk::Field(_, then) => pending.push(then),
                Walk::Union(walks) => pending.extend(walks.iter().rev()),
                Walk::Constant(name) => names.extend((!name.is_empty()).then_some(name.as_str())),
                Walk::Day(_) => {
                    outcomes.push(text.trim().parse::<Date>().map(|day| day.to_string()))
                }
                Walk::Value(schema, _) => outcomes.push(respelled(text, schema)),
            }
        }
        if names.contains(&text) {
            return Ok(vec![text.into()]);
        }
        if outcomes.iter().any(Result::is_ok) {
            return Ok(outcomes.into_iter().flatten().collect());
        }
        let no_branch =
            || Error::invalid(format_args!("its branches are [{:.300}]", names.join(", ")));
        Err(outcomes.into_iter().find_map(Result::err).unwrap_or_else(no_branch))
    }

    /// Each folder that a level by branch can have below `above`, with the choices that lead to it.
    pub(super) fn folders(&self, above: &(Partition, Choices)) -> Vec<(Partition, Choices)> {
        let (mut pending, mut found) = (vec![(&self.walk, 0, above.1.clone())], Vec::new());
        while let Some((walk, depth, choices)) = pending.pop() {
            match walk {
                Walk::Field(_, then) => pending.push((then, depth + 1, choices)),
                Walk::Union(walks) => {
                    let place = self.path[..depth].to_vec();
                    let chosen =
                        choices.iter().find(|choice| choice.0 == place).map(|choice| choice.1);
                    let open = walks
                        .iter()
                        .enumerate()
                        .rev()
                        .filter(|it| chosen.is_none_or(|only| only == it.0));
                    pending.extend(open.map(|(index, walk)| {
                        (walk, depth, [&choices[..], &[(place.clone(), index)]].concat())
                    }));
                }
                Walk::Constant(name) => {
                    found.push((above.0.clone().with(&self.key, name), choices))
                }
                Walk::Value(..) | Walk::Day(_) => {}
            }
        }
        found
    }
}

/// An encoded value as its folder has it: plain JSON with no quotes.
fn folder_value(schema: &Schema, bytes: &[u8]) -> Result<String> {
    let mut json = Vec::new();
    Converter::new(schema, Form::Plain).to_json(bytes, &mut json)?;
    Ok(serde_json::from_slice(&json).unwrap_or_else(|_| String::from_utf8_lossy(&json).into()))
}

fn respelled(text: &str, schema: &Schema) -> Result<String> {
    let (parser, mut bytes) = (Parser::new(schema), Vec::new());
    parser.parse(text, &mut bytes).or_else(|_| parser.parse(text.trim(), &mut bytes))?;
    folder_value(schema, &bytes)
}

/// The paths of unions, each with the branch that is taken.
pub(super) type Choices = Vec<(Vec<String>, usize)>;
