//! Files, protocols, imports, named types and messages.

use super::types::{TYPE_ATTRIBUTES, complete};
use super::{Import, Language, Parser};
use crate::diagnostic::Diagnostic;
use crate::json::Syntax;
use crate::link::nearest;
use crate::parse::Attributes;
use crate::{
    Definition, DefinitionKind, Definitions, Field, LogicalType, Message, Name, Protocol, Type,
    TypeKind,
};

const DECLARATIONS: [&str; 4] = ["record", "error", "enum", "fixed"];
const PROTOCOL_ATTRIBUTES: [&str; 5] = ["protocol", "doc", "messages", "types", "errors"];
const MESSAGE_ATTRIBUTES: [&str; 5] = ["doc", "response", "request", "errors", "one-way"];

/// Old editors end a file with this character. Whatever follows it is ignored.
const END_OF_FILE: u8 = 0x1a;

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Syntax<()> {
        self.scanner.peek()?;
        if self.ahead(|parser| parser.annotations("").and_then(|_| parser.eat_keyword("protocol")))
        {
            self.protocol()?;
            return if self.is_at_end()? {
                Ok(())
            } else {
                Err(self.scanner.expected("the end of the file"))
            };
        }
        let mut namespace = String::new();
        if self.eat_keyword("namespace")? {
            namespace = self.word("a namespace")?.text();
            self.semicolon()?;
        }
        if self.eat_keyword("schema")? {
            self.document.main = Some(self.annotated_type(&namespace, 0)?.into_type(true));
            self.semicolon()?;
        }
        while !self.is_at_end()? {
            self.recovering(|parser| parser.item(&namespace))?;
        }
        Ok(())
    }

    fn is_at_end(&mut self) -> Syntax<bool> {
        Ok(matches!(self.scanner.peek()?, None | Some(END_OF_FILE)))
    }

    fn protocol(&mut self) -> Syntax<()> {
        let doc = self.doc()?;
        let mut annotations = self.annotations("a protocol")?;
        self.eat_keyword("protocol")?;
        let word = self.word("the name of the protocol")?;
        let name = self.qualify(&word.text(), &mut annotations, "");
        let namespace = name.namespace().to_owned();
        self.document.protocol = Some(Protocol {
            name,
            doc,
            messages: Vec::new(),
            properties: self.properties(annotations, &PROTOCOL_ATTRIBUTES),
            span: word.span,
            types: Vec::new(),
            definitions: Definitions::default(),
        });
        self.body(|parser| parser.item(&namespace))
    }

    fn qualify(&mut self, name: &str, annotations: &mut Attributes, enclosing: &str) -> Name {
        if let Some(json) = annotations.rest.get("namespace").filter(|json| json.as_str().is_none())
        {
            self.report.unexpected::<()>(json, "a namespace in quotes");
        }
        annotations.qualify(name, enclosing)
    }

    /// Reads items between braces.
    fn body(&mut self, mut item: impl FnMut(&mut Self) -> Syntax<()>) -> Syntax<()> {
        self.scanner.expect(b'{')?;
        let brace = self.scanner.span_from(self.scanner.position - 1);
        while !self.scanner.eat(b'}')? {
            if self.is_at_end()? {
                return Err(Diagnostic::at(brace, "this `{` is never closed").into());
            }
            self.recovering(&mut item)?;
        }
        Ok(())
    }

    fn item(&mut self, namespace: &str) -> Syntax<()> {
        if self.eat_keyword("import")? {
            return self.import();
        }
        let doc = self.doc()?;
        let mut annotations = self.annotations("a named type")?;
        let keyword = self.peek_word()?;
        if DECLARATIONS.contains(&keyword) {
            return self.definition(doc, annotations, namespace);
        }
        let has_body = self.ahead(|parser| {
            parser.word("")?;
            parser.word("")?;
            parser.scanner.eat(b'{')
        });
        if self.document.protocol.is_none() || has_body {
            let mut problem =
                self.scanner.expected("`record`, `error`, `enum`, `fixed` or `import`");
            let near = nearest(keyword, DECLARATIONS.into_iter().chain(["import", "protocol"]));
            problem.help =
                near.filter(|near| *near != keyword).map(|near| format!("did you mean `{near}`?"));
            return Err(problem);
        }
        annotations.owner = "a message";
        let message = self.message(doc, annotations, namespace)?;
        self.document
            .protocol
            .iter_mut()
            .for_each(|protocol| protocol.messages.push(message.clone()));
        Ok(())
    }

    fn import(&mut self) -> Syntax<()> {
        let language = match self.peek_word()? {
            "idl" => Language::Idl,
            "protocol" => Language::Protocol,
            "schema" => Language::Schema,
            _ => return Err(self.scanner.expected("`idl`, `protocol` or `schema`")),
        };
        self.word("")?;
        if self.scanner.peek()? != Some(b'"') {
            return Err(self.scanner.expected("a path in quotes"));
        }
        let start = self.scanner.position;
        let path = self.scanner.string()?;
        let messages =
            self.document.protocol.as_ref().map_or(0, |protocol| protocol.messages.len());
        let after = (self.document.definitions.len(), messages);
        self.imports.push(Import { language, path, span: self.scanner.span_from(start), after });
        self.semicolon()
    }

    fn definition(
        &mut self,
        doc: Option<String>,
        mut annotations: Attributes,
        enclosing: &str,
    ) -> Syntax<()> {
        let keyword = self.word("")?.raw;
        let word = self.word("a name")?;
        let name = self.qualify(&word.text(), &mut annotations, enclosing);
        let kind = match keyword {
            "enum" => self.enumeration()?,
            "fixed" => self.fixed()?,
            _ => DefinitionKind::Record {
                fields: self.fields(name.namespace())?,
                is_error: keyword == "error",
            },
        };
        let aliases = annotations.type_aliases(&name, self.report);
        if keyword == "enum" {
            annotations.rest =
                self.properties(Attributes { rest: annotations.rest, ..annotations }, &["default"]);
        }
        let properties = self.properties(annotations, &TYPE_ATTRIBUTES);
        let mut definition = Definition { name, doc, aliases, kind, properties, span: word.span };
        let logical = LogicalType::of_definition(&definition);
        complete(&mut definition.properties, logical);
        self.document.definitions.push(definition);
        Ok(())
    }

    fn fixed(&mut self) -> Syntax<DefinitionKind> {
        self.scanner.expect(b'(')?;
        let size = self.count("a size in bytes")?;
        self.scanner.expect(b')')?;
        self.semicolon()?;
        Ok(DefinitionKind::Fixed { size })
    }

    fn enumeration(&mut self) -> Syntax<DefinitionKind> {
        self.scanner.expect(b'{')?;
        let symbols = self.list(b'}', |parser| {
            parser.annotations("a symbol")?;
            parser.word("a symbol").map(|word| (word.text(), word.span))
        })?;
        let mut default = None;
        if self.scanner.eat(b'=')? {
            default = Some(self.word("a symbol").map(|word| (word.text(), word.span))?);
            self.semicolon()?;
        }
        Ok(self.document.enumeration(symbols, default))
    }

    /// Reads items with commas between them, and the `close` that ends them.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Syntax<T>,
    ) -> Syntax<Vec<T>> {
        let mut items = Vec::new();
        let mut continues = !self.scanner.eat(close)?;
        while continues {
            items.push(item(self)?);
            continues = self.scanner.continues(close)?;
        }
        Ok(items)
    }

    fn fields(&mut self, namespace: &str) -> Syntax<Vec<Field>> {
        let mut fields = Vec::new();
        self.body(|parser| {
            let mut doc = parser.shared_doc()?;
            let ty = parser.annotated_type(namespace, 0)?;
            loop {
                fields.push(parser.variable(ty.clone(), &mut doc)?);
                if !parser.scanner.eat(b',')? {
                    parser.drop_if_unused(doc);
                    return parser.semicolon();
                }
            }
        })?;
        Ok(fields)
    }

    fn message(
        &mut self,
        doc: Option<String>,
        annotations: Attributes,
        namespace: &str,
    ) -> Syntax<Message> {
        let response = match self.peek_word()? {
            "void" => Type::new(TypeKind::Null, self.word("")?.span),
            "" => return Err(self.scanner.expected("a named type, a message or an import")),
            _ => self.plain_type(namespace, 0)?.into_type(true),
        };
        let name = self.word("the name of a message")?;
        self.scanner.expect(b'(')?;
        let request = self.list(b')', |parser| {
            let mut doc = parser.shared_doc()?;
            let ty = parser.annotated_type(namespace, 0)?;
            parser.variable(ty, &mut doc).inspect(|_| parser.drop_if_unused(doc))
        })?;
        let one_way = self.eat_keyword("oneway")?;
        let mut errors = Vec::new();
        let mut throws = self.eat_keyword("throws")?;
        while throws {
            let error = self.word("the name of an error")?;
            errors.push(self.reference(error, namespace));
            throws = self.scanner.eat(b',')?;
        }
        self.semicolon()?;
        let properties = self.properties(annotations, &MESSAGE_ATTRIBUTES);
        Ok(Message {
            name: name.text(),
            doc,
            request,
            response,
            errors,
            one_way,
            properties,
            span: name.span,
        })
    }
}
