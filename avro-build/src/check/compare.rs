//! Finds every value that one version could write and the other could not read.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use avro_idl::resolution::{RecordName, Sides, Unmatched, match_fields, match_symbols, narrowing};
use avro_idl::{
    Definition, DefinitionKind, Field, Finding, Message, Name, SchemaSet, Span, Type, TypeKind,
};

use super::Direction::{self, Backward, Forward};
use super::java::{Alike, FRESH_NAME, Java};
use super::lookup::{VainTries, namesakes};

const NEW_FIELD: &str = "keep the type, and add a field for the new one";

pub(super) struct Comparison<'a> {
    java: Java<'a>,
    vain_tries: VainTries<'a>,
    /// Whether it matters which of the reader's types are in a schema together with an alias.
    has_reused_name: bool,
    direction: Direction,
    /// The writer's and the reader's named types. A list, since names can chain without limit.
    pending: Vec<(&'a Definition, &'a Definition)>,
    met: HashSet<(&'a Name, &'a Name)>,
    findings: Vec<Finding>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(old: &'a SchemaSet, new: &'a SchemaSet, direction: Direction) -> Self {
        let (writer, reader) = direction.roles(old.definitions(), new.definitions());
        let java = Java::new(writer, reader, &Vec::from_iter(reader.iter()));
        let mut uses = HashMap::<_, usize>::new();
        for definition in reader.iter() {
            let names = definition.aliases.iter().chain([&definition.name]).map(Name::simple);
            names
                .collect::<HashSet<_>>()
                .into_iter()
                .for_each(|it| *uses.entry(it).or_default() += 1);
        }
        let has_reused_name =
            reader.iter().flat_map(|it| &it.aliases).any(|it| uses[it.simple()] > 1);
        let (pending, met, findings) = Default::default();
        Self {
            java,
            vain_tries: VainTries::new(reader),
            has_reused_name,
            direction,
            pending,
            met,
            findings,
        }
    }

    pub(super) fn types(&mut self, old: &Type, new: &Type, subject: &str) {
        let (written, wanted) = self.direction.roles(old, new);
        self.begin_schema(&[written], &[wanted], new.span, subject);
        self.any(written, wanted, subject);
    }

    /// Starts on the types at the top of a writer's schema and a reader's. An alias holds throughout
    /// its own schema, and in no other.
    fn begin_schema(&mut self, written: &[&Type], wanted: &[&Type], span: Span, subject: &str) {
        if self.has_reused_name {
            self.compare_pending();
            self.met.clear();
            let Sides { writer, reader, .. } = self.java.sides;
            let names = wanted.iter().flat_map(|ty| ty.walk()).filter_map(Type::name);
            let mut renaming: Vec<_> =
                reader.reachable_from(names).iter().map(|it| &reader[&it.name]).collect();
            // Java applies no alias between equal schemas.
            if written == wanted && renaming.iter().all(|it| writer.get(it.name.full()) == Some(it))
            {
                renaming.clear();
            }
            self.java = Java::new(writer, reader, &renaming);
            self.java.rewrites_twice = !matches!((written, wanted), ([ours], [theirs]) if self.java.are_alike(ours, theirs, Alike::Wholly));
        }
        for (cause, help) in self.java.rewriting(written) {
            self.report(span, format!("in {subject}: {cause}"), help);
        }
    }

    pub(super) fn messages(&mut self, old: &Message, new: &Message, subject: &str) {
        if old.one_way != new.one_way {
            let message = format!("{subject} is one-way in only one of the two versions");
            self.report(new.span, message, "add a message of another name");
        }
        let (written, wanted) = self.direction.roles(old, new);
        let [ours, theirs] =
            [written, wanted].map(|it| Vec::from_iter(it.request.iter().map(|it| &it.ty)));
        self.begin_schema(&ours, &theirs, new.span, subject);
        self.fields(&written.request, &wanted.request, new.span, subject);
        self.types(&old.response, &new.response, &format!("the response of {subject}"));
        let errors = |message: &Message| {
            let mut union = Type::from(TypeKind::Union(message.errors.clone()));
            union.span = message.span;
            union
        };
        self.types(&errors(old), &errors(new), &format!("the errors of {subject}"));
    }

    /// Something released has no successor. That harms no old reader, which gets no such data.
    pub(super) fn gone(&mut self, subject: String) {
        if self.direction == Backward {
            let help = "put it back, or if a type was renamed, add its old name as an alias";
            self.findings.push(Finding::new(None, format!("{subject} is gone"), help));
        }
    }

    pub(super) fn finish(mut self) -> Vec<Finding> {
        self.compare_pending();
        self.findings
    }

    fn compare_pending(&mut self) {
        while let Some((written, wanted)) = self.pending.pop() {
            let (_, new) = self.direction.roles(written, wanted);
            if let Some((cause, help)) = self.java.field_aliases(written, wanted) {
                self.report(new.span, cause, help);
            }
            match &written.kind {
                DefinitionKind::Enum { symbols, .. } => self.symbols(symbols, wanted, new),
                _ => self.fields(written.fields(), wanted.fields(), new.span, new.name.full()),
            }
        }
    }

    fn report(&mut self, span: Span, message: String, help: &str) {
        self.findings.push(Finding::new(Some(span), message, help));
    }

    fn any(&mut self, written: &Type, wanted: &Type, subject: &str) {
        let (ours, theirs) = (branches(written), branches(wanted));
        // We would read a lone record of another name, but Python and schema registries would not.
        let matches = self.java.sides.match_branches(&ours, &theirs, RecordName::MustMatch);
        let risky: Vec<_> =
            (0..theirs.len()).filter(|&it| self.vain_tries.is_risky(theirs[it])).collect();
        let is_union = matches!(wanted.kind, TypeKind::Union(_));
        let is_record = |ty: &&&Type| {
            let definition = ty.name().map(|name| &self.java.sides.reader[name]);
            definition.is_some_and(|it| matches!(it.kind, DefinitionKind::Record { .. }))
        };
        let has_one_record = theirs.iter().filter(is_record).count() == 1;
        // This walks all that the two types use, and is seldom needed.
        let known = OnceCell::new();
        let is_in_order = |java: &Java<'_>| {
            is_union
                && *known.get_or_init(|| java.are_alike(written, wanted, Alike::ButForNamespaces))
        };
        for (place, (&branch, matched)) in ours.iter().zip(matches).enumerate() {
            let span = self.direction.roles(branch, wanted).1.span;
            let unreadable = || format!("in {subject}, {branch} cannot be read as {wanted}");
            let unmatched = match matched {
                Ok((index, _)) => {
                    self.pair(branch, theirs[index], subject);
                    let objection = if index != place && is_in_order(&self.java) {
                        Some((
                            format!("Java would take it for {}", theirs[place]),
                            "keep the order of the branches",
                        ))
                    } else {
                        let by_full_name = || is_union && !is_in_order(&self.java);
                        self.java.names(branch, theirs[index], has_one_record, by_full_name)
                    };
                    if let Some((cause, help)) = objection {
                        self.report(span, format!("{}: {cause}", unreadable()), help);
                    }
                    let mut earlier = risky.iter().take_while(|&&it| it < index);
                    let sides = &self.java.sides;
                    if let Some(cause) =
                        earlier.find_map(|&it| self.vain_tries.fault(sides, branch, theirs[it]))
                    {
                        self.report(span, format!("in {subject}, {cause}"), FRESH_NAME);
                    }
                    continue;
                }
                Err(unmatched) => unmatched,
            };
            let is_branch = matches!(written.kind, TypeKind::Union(_));
            let help = match (self.direction, unmatched) {
                (Backward, Unmatched::Kind) if is_branch => "keep the branch",
                (Backward, Unmatched::Kind) => "keep the old type as a branch of a union",
                (Backward, _) if is_branch => {
                    "keep the branch, or if it was renamed, add its old name as an alias"
                }
                (Backward, _) => "add the old name as an alias",
                (Forward, _) if is_branch => "update readers before adding a branch",
                (Forward, Unmatched::Kind) => NEW_FIELD,
                (Forward, _) => "keep the name, or first give readers the new one as an alias",
            };
            self.report(span, unreadable() + unmatched.reason(), help);
        }
    }

    /// Two types that correspond. Neither is a union.
    fn pair(&mut self, written: &Type, wanted: &Type, subject: &str) {
        let change = self.java.sides.change_of_meaning(written, wanted);
        if let Some(reason) = change.or_else(|| narrowing(written, wanted)) {
            let message = format!("in {subject}, {written} cannot be read as {wanted}: {reason}");
            return self.report(self.direction.roles(written, wanted).1.span, message, NEW_FIELD);
        }
        if let Some((ours, theirs)) = written.name().zip(wanted.name()) {
            let (ours, theirs) = (&self.java.sides.writer[ours], &self.java.sides.reader[theirs]);
            if self.met.insert((&ours.name, &theirs.name)) {
                self.pending.push((ours, theirs));
            }
        } else if let ([ours], [theirs]) = (written.children(), wanted.children()) {
            self.any(ours, theirs, subject);
        }
    }

    /// `owner` is today's record or message, and `span` its place.
    fn fields(&mut self, written: &[Field], wanted: &[Field], span: Span, owner: &str) {
        let (reader, sources) = (self.java.sides.reader, match_fields(written, wanted));
        let aliases: HashSet<_> = wanted.iter().flat_map(|field| &field.aliases).collect();
        for ((field, source), namesakes) in
            wanted.iter().zip(sources).zip(namesakes(written, wanted))
        {
            let subject = format!("field {} of {owner}", field.name);
            match (&namesakes[..], source) {
                ([first, second, ..], _) => {
                    let (first, second) = (&first.name, &second.name);
                    let message = format!(
                        "{subject} matches both the writer's {first} and its {second}, which Java refuses"
                    );
                    self.report(
                        span,
                        message,
                        "remove the alias, or the field that has it as its name",
                    );
                }
                ([only], None) => self.any(&only.ty, &field.ty, &subject),
                ([only], _) if only.name != field.name && aliases.contains(&field.name) => {
                    let message = format!(
                        "{subject} is the alias of a field too, so Java renames {} twice",
                        only.name
                    );
                    self.report(span, message, FRESH_NAME);
                }
                _ => {}
            }
            let has_default = || reader.default_of(field).is_some_and(|it| it.is_ok());
            match (source, self.direction) {
                (Some(source), _) => self.any(&written[source].ty, &field.ty, &subject),
                (None, _) if has_default() => {}
                (None, Backward) => {
                    let help = "add a default, or if it was renamed, add its old name as an alias";
                    self.report(field.span, format!("{subject} is new and has no default"), help);
                }
                (None, Forward) => {
                    let help = "keep the field until all readers have a default for it";
                    self.report(span, format!("{subject} is gone and had no default"), help);
                }
            }
        }
    }

    fn symbols(&mut self, written: &[String], wanted: &Definition, new: &Definition) {
        let lacking =
            written.iter().zip(match_symbols(written, wanted)).filter(|pair| pair.1.is_none());
        for (symbol, _) in lacking {
            let (change, help) = match self.direction {
                Backward => {
                    ("is gone, and the enum has no default", "keep the symbol, or add a default")
                }
                Forward => {
                    ("is new, and the enum had no default", "update readers before adding a symbol")
                }
            };
            self.report(new.span, format!("symbol {symbol} of {} {change}", new.name), help);
        }
    }
}

impl Direction {
    /// Turns old and new into writer and reader, and also the other way round.
    fn roles<T>(self, first: T, second: T) -> (T, T) {
        if self == Backward { (first, second) } else { (second, first) }
    }
}

fn branches(ty: &Type) -> Vec<&Type> {
    if let TypeKind::Union(branches) = &ty.kind { branches.iter().collect() } else { vec![ty] }
}
