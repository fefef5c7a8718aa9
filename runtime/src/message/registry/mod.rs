//! Confluent's Schema Registry, and those that share its REST API.

mod http;

use std::collections::HashSet;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::{SchemaId, SchemaStore};
use crate::{Error, Result, Schema};
use http::Http;

const MOST_REFERENCES: usize = 1000;

/// A client of a schema registry, and a [`SchemaStore`]. Its calls block, and clones share their
/// connections. Neither its errors nor its `Debug` show credentials.
///
/// ```no_run
/// use avro_runtime::AvroSchema;
/// use avro_runtime::message::{Decoder, Encoder, Registry};
/// # #[derive(AvroSchema)] struct Click { page: String }
///
/// let registry = Registry::new("https://registry.example.com")?.basic_auth("key", "secret");
/// let encoder = Encoder::confluent(registry.register("clicks-value", Click::schema(), &[])?);
/// let message = encoder.encode(&Click { page: "/".into() })?;
/// let click: Click = Decoder::new(registry).decode(&message)?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Registry(Http);

/// A named type that is registered under a subject of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The type's full name.
    pub name: &'a str,
    /// Its subject.
    pub subject: &'a str,
    /// Its version under that subject.
    pub version: u32,
}

/// Where a registry has a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registered {
    /// The id that messages carry.
    pub id: u32,
    /// Its version under the subject.
    pub version: u32,
}

impl Registry {
    /// A registry at an `http` or `https` URL, which may have a path, and a user and password.
    pub fn new(url: &str) -> Result<Self> {
        Http::new(url).map(Self)
    }

    /// Signs in with a user and password, or an API key and its secret.
    pub fn basic_auth(self, user: &str, password: &str) -> Self {
        Self(self.0.basic_auth(user, password))
    }

    /// Trusts the authorities in this PEM text, in place of Mozilla's list.
    pub fn root_certificates(self, pem: &[u8]) -> Result<Self> {
        self.0.root_certificates(pem).map(Self)
    }

    /// How long one attempt may take. Default: 10 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.0.timeout = timeout;
        self
    }

    /// How often to try again after a network fault or a status of 408, 429 or 5xx. Default: 3.
    pub fn retries(mut self, retries: u32) -> Self {
        self.0.retries = retries;
        self
    }

    /// Adds a schema to a subject unless it is there already, and gives its id. The types among the
    /// `references` are sent by name only.
    pub fn register(
        &self,
        subject: &str,
        schema: &Schema,
        references: &[Reference<'_>],
    ) -> Result<u32> {
        let path = format!("{}/versions", subject_path(subject)?);
        let answer = self.0.call(&path, Some(&request(schema, references)))?;
        number(
            &answer.ok_or_else(|| Error::invalid(format_args!("the registry has no {path}")))?,
            "id",
        )
    }

    /// Finds a schema under a subject, without adding it.
    pub fn lookup(
        &self,
        subject: &str,
        schema: &Schema,
        references: &[Reference<'_>],
    ) -> Result<Option<Registered>> {
        let answer = self.0.call(&subject_path(subject)?, Some(&request(schema, references)))?;
        answer
            .map(|it| Ok(Registered { id: number(&it, "id")?, version: number(&it, "version")? }))
            .transpose()
    }

    /// The text of all that `root` refers to, directly or not.
    fn referenced(&self, root: &Json) -> Result<Vec<String>> {
        let references =
            |answer: &Json| answer["references"].as_array().cloned().unwrap_or_default();
        let (mut pending, mut seen, mut texts) = (references(root), HashSet::new(), Vec::new());
        while let Some(reference) = pending.pop() {
            let subject = subject_path(reference["subject"].as_str().unwrap_or_default())?;
            let version = reference["version"].as_i64().ok_or_else(|| lacks("version"))?;
            // A version that was deleted softly still serves the schemas that refer to it.
            let path = format!("{subject}/versions/{version}?deleted=true");
            if !seen.insert(path.clone()) {
                continue;
            }
            if seen.len() > MOST_REFERENCES {
                return Err(Error::over_limit(format_args!(
                    "a schema has more than {MOST_REFERENCES} references"
                )));
            }
            let missing =
                || Error::invalid(format_args!("the registry lacks the reference {path}"));
            let answer = self.0.call(&path, None)?.ok_or_else(missing)?;
            texts.push(schema_text(&answer)?.to_owned());
            pending.extend(references(&answer));
        }
        Ok(texts)
    }
}

impl SchemaStore for Registry {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        let SchemaId::Registry(id) = id else { return Ok(None) };
        let Some(answer) = self.0.call(&format!("/schemas/ids/{id}"), None)? else {
            return Ok(None);
        };
        let (text, others) = (schema_text(&answer)?, self.referenced(&answer)?);
        Ok(Some(avro_idl::Schema::parse_lenient_with(text, &others)?.into()))
    }
}

fn subject_path(subject: &str) -> Result<String> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    match subject {
        "" | "." | ".." => Err(Error::invalid(format_args!("{subject:?} cannot be a subject"))),
        _ => Ok(format!("/subjects/{}", utf8_percent_encode(subject, ESCAPED))),
    }
}

fn request(schema: &Schema, references: &[Reference<'_>]) -> Json {
    let mut body =
        json!({ "schema": schema.model().to_string_without(references.iter().map(|it| it.name)) });
    if !references.is_empty() {
        let each = |it: &Reference<'_>| json!({ "name": it.name, "subject": it.subject, "version": it.version });
        body["references"] = references.iter().map(each).collect();
    }
    body
}

fn schema_text(answer: &Json) -> Result<&str> {
    match answer["schemaType"].as_str() {
        None | Some("AVRO") => answer["schema"].as_str().ok_or_else(|| lacks("schema")),
        Some(other) => Err(Error::mismatch(format_args!("the schema is {other:.20}, not Avro"))),
    }
}

fn number(answer: &Json, key: &str) -> Result<u32> {
    answer[key].as_u64().and_then(|number| number.try_into().ok()).ok_or_else(|| lacks(key))
}

fn lacks(key: &str) -> Error {
    Error::invalid(format_args!("the registry's answer has no {key}"))
}
