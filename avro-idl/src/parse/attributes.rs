//! Takes the attributes that Avro knows from a JSON object or a list of IDL annotations.

use crate::diagnostic::{Diagnostic, Report, abridged};
use crate::{Json, JsonValue, Name, Order, Properties, Span};

/// What is left once the known attributes are taken are the custom properties.
pub(crate) struct Attributes {
    pub(crate) rest: Properties,
    /// What the attributes belong to, for messages: "a record".
    pub(crate) owner: &'static str,
    pub(crate) span: Span,
}

impl Report {
    /// Reports that `json` is not what belongs in its place.
    pub(crate) fn unexpected<T>(&mut self, json: &Json, wanted: &str) -> Option<T> {
        let message = format!("expected {wanted}, found `{}`", abridged(json));
        self.errors.push(Diagnostic::at(json.span, message));
        None
    }

    pub(crate) fn text(&mut self, json: Json, wanted: &str) -> Option<String> {
        match json.value {
            JsonValue::String(text) => Some(text),
            _ => self.unexpected(&json, wanted),
        }
    }

    /// A number from zero to the most that Java's `int` holds.
    pub(crate) fn count(&mut self, json: &Json, wanted: &str) -> Option<usize> {
        let number = json.as_i64().filter(|number| (0..=i32::MAX.into()).contains(number));
        number.map(|number| number as usize).or_else(|| self.unexpected(json, wanted))
    }

    pub(crate) fn list(&mut self, json: Json, wanted: &str) -> Option<Vec<Json>> {
        match json.value {
            JsonValue::Array(items) => Some(items),
            _ => self.unexpected(&json, wanted),
        }
    }

    pub(crate) fn object(&mut self, json: Json, owner: &'static str) -> Option<Attributes> {
        match json.value {
            JsonValue::Object(rest) => Some(Attributes { rest, owner, span: json.span }),
            _ => self.unexpected(&json, &format!("{owner}, which is a JSON object")),
        }
    }
}

impl Attributes {
    pub(crate) fn required(&mut self, key: &str, report: &mut Report) -> Option<Json> {
        let value = self.rest.remove(key);
        if value.is_none() {
            let brace = Span { end: self.span.start + 1, ..self.span };
            let mut problem = Diagnostic::at(brace, format!("{} needs a \"{key}\"", self.owner));
            if let Some(near) = crate::link::nearest(key, self.rest.iter().map(|member| member.0)) {
                problem = problem.help(format!("it has a \"{near}\"; is that misspelled?"));
            }
            report.errors.push(problem);
        }
        value
    }

    /// An attribute that counts as absent when it is null.
    pub(crate) fn optional(&mut self, key: &str) -> Option<Json> {
        self.rest.remove(key).filter(|json| json.value != JsonValue::Null)
    }

    /// An attribute that counts as absent when it is not a string, as Java has it.
    pub(crate) fn optional_text(&mut self, key: &str) -> Option<String> {
        match self.rest.remove(key)?.value {
            JsonValue::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn name(&mut self, key: &str, report: &mut Report) -> Option<(String, Span)> {
        let json = self.required(key, report)?;
        let span = json.span;
        Some((report.text(json, "a name in quotes")?, span))
    }

    /// Puts `name` in the namespace given here, or else in the `enclosing` one.
    pub(crate) fn qualify(&mut self, name: &str, enclosing: &str) -> Name {
        Name::new(name, self.optional_text("namespace").as_deref().unwrap_or(enclosing))
    }

    pub(crate) fn aliases(&mut self, report: &mut Report) -> Vec<String> {
        let list = self.optional("aliases").and_then(|json| report.list(json, "a list of aliases"));
        let aliases = list.into_iter().flatten();
        aliases.filter_map(|alias| report.text(alias, "an alias in quotes")).collect()
    }

    pub(crate) fn type_aliases(&mut self, name: &Name, report: &mut Report) -> Vec<Name> {
        self.aliases(report).iter().map(|alias| Name::new(alias, name.namespace())).collect()
    }

    pub(crate) fn order(&mut self, report: &mut Report) -> Order {
        let order = self.optional("order").and_then(|json| {
            let text = json.as_str().unwrap_or_default();
            let known =
                Order::ALL.into_iter().find(|order| order.keyword().eq_ignore_ascii_case(text));
            known.or_else(|| report.unexpected(&json, r#""ascending", "descending" or "ignore""#))
        });
        order.unwrap_or_default()
    }
}
