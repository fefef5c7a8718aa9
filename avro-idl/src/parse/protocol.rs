//! The JSON of a protocol.

use super::JsonParser;
use crate::{Definitions, Json, JsonValue, Message, Protocol, Span, Type, TypeKind};

impl JsonParser<'_> {
    pub(super) fn protocol(&mut self, json: Json) -> Option<Protocol> {
        let mut object = self.report.object(json, "a protocol")?;
        let (name, span) = object.name("protocol", self.report)?;
        let name = object.qualify(&name, "");
        let mut types = self.types(object.optional("types"), name.namespace());
        types.retain(|ty| ty.name().is_some());
        let messages = object
            .optional("messages")
            // Java takes `[]` for no messages.
            .filter(|json| json.value != JsonValue::Array(Vec::new()))
            .and_then(|json| self.report.object(json, "a set of messages"));
        let messages = messages
            .into_iter()
            .flat_map(|messages| messages.rest.into_members())
            .filter_map(|(message, json)| self.message(message, json, name.namespace()))
            .collect();
        let doc = object.optional_text("doc");
        let definitions = Definitions::default();
        Some(Protocol { name, doc, messages, properties: object.rest, span, types, definitions })
    }

    fn types(&mut self, list: Option<Json>, namespace: &str) -> Vec<Type> {
        let list = list.and_then(|json| self.report.list(json, "a list of types"));
        list.into_iter().flatten().filter_map(|json| self.ty(json, namespace, 0)).collect()
    }

    fn message(&mut self, name: String, json: Json, namespace: &str) -> Option<Message> {
        let span = Span { end: json.span.start + 1, ..json.span };
        let mut object = self.report.object(json, "a message")?;
        let request = object.required("request", self.report)?;
        let request = self.fields(request, namespace)?;
        let one_way = match object.optional("one-way") {
            None => false,
            Some(Json { value: JsonValue::Bool(one_way), .. }) => one_way,
            Some(other) => self.report.unexpected(&other, "true or false")?,
        };
        let response = if one_way && object.rest.get("response").is_none() {
            Type::new(TypeKind::Null, span)
        } else {
            let response = object.required("response", self.report)?;
            self.ty(response, namespace, 0)?
        };
        let errors = self.types(object.optional("errors"), namespace);
        let doc = object.optional_text("doc");
        Some(Message {
            name,
            doc,
            request,
            response,
            errors,
            one_way,
            properties: object.rest,
            span,
        })
    }
}
