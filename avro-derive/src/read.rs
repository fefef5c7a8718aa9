//! Makes the model from the derive's input, and rejects what Avro cannot have.

use std::collections::HashSet;

use avro_idl::{Definition, DefinitionKind, Json, JsonValue, LogicalType, Name, TypeKind};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Data, DataEnum, DeriveInput, Error, Fields, GenericArgument, Ident, LitStr, Result, Type,
};

use crate::attributes::{Attributes, DefaultGiven, Place};
use crate::model::{Body, Branch, Content, Field, Item, Origin, Record, Skipped, Symbol};
use crate::names::{Names, full_name};
use crate::serde::{Naming, SerdeDefault, refusal};
use crate::wire::{self, Wire};

/// How the attributes of a type's members are read.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Written,
    Bound,
    Generated,
}

impl Style {
    fn read_variant(self, attributes: &[syn::Attribute], place: Place) -> Result<Attributes> {
        let given = self.read(attributes, place)?;
        match attributes.iter().rfind(|it| given.is_skipped && !it.path().is_ident("doc")) {
            Some(skip) => Err(Error::new_spanned(skip, "Avro cannot skip a variant")),
            None => Ok(given),
        }
    }

    fn read(self, attributes: &[syn::Attribute], place: Place) -> Result<Attributes> {
        let given = Attributes::parse(attributes)?;
        given.check(if self == Self::Bound { Place::BOUND_MEMBER } else { place })?;
        self.with_serde(given, attributes)
    }

    /// The serde attributes of a generated type are from options that were given for serde alone.
    fn with_serde(self, given: Attributes, attributes: &[syn::Attribute]) -> Result<Attributes> {
        match self {
            Self::Written => given.or_serde(attributes, Naming::Serde),
            Self::Bound => given.or_serde(attributes, Naming::SchemaFile),
            Self::Generated => Ok(given),
        }
    }
}

impl<'a> Item<'a> {
    pub(crate) fn new(input: &'a DeriveInput) -> Result<Self> {
        let mut given = Attributes::parse(&input.attrs)?;
        let (style, origin) = match (&given.definition, given.view_of.take()) {
            (Some(json), _) => (Style::Generated, Origin::File(json.value())),
            (_, Some(owned)) => (Style::Generated, Origin::View(Box::new(owned))),
            _ if given.schema.is_some() => (Style::Bound, Origin::Rust),
            _ => (Style::Written, Origin::Rust),
        };
        let given = style.with_serde(given, &input.attrs)?;
        let name = match style {
            Style::Written => {
                full_name(own_name(&input.ident), given.name.as_ref(), given.namespace.as_ref())?
            }
            _ => Name::new(
                &given.name.as_ref().map_or_else(|| own_name(&input.ident).0, LitStr::value),
                "",
            ),
        };
        let (body, place) = match &input.data {
            Data::Struct(data) => structure(name, &data.fields, &given, style)?,
            Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
                (enumeration(name, data, &given, style)?, Place::ENUM)
            }
            Data::Enum(data) => (union(data, &given, style)?, Place::UNION),
            Data::Union(data) => {
                return Err(Error::new_spanned(data.union_token, "use an enum for an Avro union"));
            }
        };
        given.check(if style == Style::Bound { Place::BOUND } else { place })?;
        let (ident, generics, wants_symbols) = (&input.ident, &input.generics, given.wants_symbols);
        let uses_own_default = matches!(given.serde.default, Some(SerdeDefault::Trait));
        let mut item = Self {
            ident,
            generics,
            origin,
            wants_symbols,
            uses_own_default,
            body,
            checks: Vec::new(),
        };
        if style != Style::Generated && !item.is_generic() {
            item.guard_wires();
        }
        item.checks = crate::schema::checks(&item);
        match &given.schema {
            Some(path) => crate::bind::bind(item, path, given.name.as_ref()),
            None => Ok(item),
        }
    }

    fn guard_wires(&mut self) {
        let guard = |record: &mut Record<'_>| {
            record.fields.iter_mut().for_each(|field| field.wire.is_guarded = true)
        };
        match &mut self.body {
            Body::Record(record) | Body::Newtype(record) => guard(record),
            Body::Union(branches) => {
                branches.iter_mut().for_each(|branch| match &mut branch.content {
                    Content::Value(wire) => wire.is_guarded = true,
                    Content::Record(record) => guard(record),
                })
            }
            _ => {}
        }
    }
}

fn own_name(ident: &Ident) -> (String, Span) {
    (ident.unraw().to_string(), ident.span())
}

fn definition(name: Name, kind: DefinitionKind, given: &Attributes) -> Definition {
    let mut definition = Definition::new(name, kind);
    definition.doc.clone_from(&given.doc);
    definition.aliases = given
        .aliases
        .iter()
        .map(|alias| Name::new(&alias.value(), definition.name.namespace()))
        .collect();
    definition.properties = properties(given).collect();
    definition
}

fn properties(given: &Attributes) -> impl Iterator<Item = (String, Json)> {
    given.properties.iter().map(|(key, value)| (key.value(), value.clone()))
}

fn structure<'a>(
    name: Name,
    fields: &'a Fields,
    given: &Attributes,
    style: Style,
) -> Result<(Body<'a>, Place)> {
    let lone = fields.iter().next().filter(|field| fields.len() == 1 && field.ident.is_none());
    if let Some(field) = lone.filter(|field| holds_bytes(&field.ty)) {
        style.read(&field.attrs, Place::BYTES)?;
        let mut fixed = definition(name, DefinitionKind::Fixed { size: 0 }, given);
        if let Some(logical) = wire::logical_type(given)?.map(|logical| logical.properties()) {
            let stated = logical.iter().map(|(key, value)| (key.to_owned(), value.clone()));
            fixed.properties = stated.chain(properties(given)).collect();
        }
        if let (Some(keyword), Some(size)) = (&given.logical_type, literal_length(&field.ty)) {
            fixed.kind = DefinitionKind::Fixed { size };
            if LogicalType::of_definition(&fixed).is_none() {
                return Err(Error::new(
                    keyword.span(),
                    format!("a fixed of {size} bytes cannot carry this"),
                ));
            }
        }
        return Ok((Body::Fixed(fixed, &field.ty), Place::FIXED));
    }
    if lone.is_none() && !given.is_transparent {
        return Ok((
            Body::Record(record(name, fields, given, style, Place::FIELD)?),
            Place::RECORD,
        ));
    }
    let record = record(
        name,
        fields,
        given,
        style,
        if lone.is_some() { Place::CONTENT } else { Place::FIELD },
    )?;
    match record.fields.len() {
        1 => Ok((Body::Newtype(record), Place::NEWTYPE)),
        _ => Err(Error::new_spanned(
            fields,
            "a transparent struct has one field that is not skipped",
        )),
    }
}

fn literal_length(ty: &Type) -> Option<usize> {
    let Type::Array(array) = ty else { return None };
    array.len.to_token_stream().to_string().parse().ok()
}

/// Whether this is written as an array of bytes, or a `Box` of one.
fn holds_bytes(ty: &Type) -> bool {
    match (ty, wire::parts(ty)) {
        (Type::Array(array), _) => wire::is_byte(&array.elem),
        (Type::Group(group), _) => holds_bytes(&group.elem),
        (_, Some((name, arguments))) => {
            name == "Box"
                && matches!(arguments[..], [GenericArgument::Type(inner)] if holds_bytes(inner))
        }
        _ => false,
    }
}

fn record<'a>(
    name: Name,
    all: &'a Fields,
    owner: &Attributes,
    style: Style,
    place: Place,
) -> Result<Record<'a>> {
    let mut names = Names::of_fields(owner.rename_all.as_ref())?;
    let (mut fields, mut skipped, mut declared) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (field, member)) in all.iter().zip(all.members()).enumerate() {
        let given = style.read(&field.attrs, place)?;
        if given.is_skipped {
            let value = serde_default(&given, owner, &member);
            let needs_default = value.is_none().then_some(&field.ty);
            let value = value.unwrap_or_else(
                || quote_spanned!(field.ty.span()=> ::core::default::Default::default()),
            );
            skipped.push(Skipped { member, needs_default, value });
            continue;
        }
        let is_optional = wire::parts(&field.ty).is_some_and(|(name, _)| name == "Option");
        // Old data would read as null here, and as another value in serde.
        let is_as_is = given.is_as_is || (owner.is_as_is && given.serde.default.is_none());
        let may_differ = style == Style::Written && given.default.is_none() && !is_as_is;
        if may_differ
            && is_optional
            && let Some(SerdeDefault::Function(path)) = &given.serde.default
        {
            return Err(refusal(
                path.span(),
                "default",
                r#"give the value as `#[avro(default = "JSON")]`"#,
            ));
        }
        let defaults_to_null = match serde_default(&given, owner, &member).filter(|_| may_differ) {
            Some(value) => {
                let ty = &field.ty;
                quote!(|| __private::SerdeValue::<#ty>(&#value).allows_null_default())
            }
            None if given.default.is_none() => quote!(__private::always),
            None => quote!(__private::never),
        };
        let own =
            field.ident.as_ref().map_or_else(|| (format!("field_{index}"), field.span()), own_name);
        let (name, wire) = (names.take(own, &given)?.0, Wire::new(&field.ty, &given)?);
        let default = match &given.default {
            Some((DefaultGiven::Marker, span)) => {
                return Err(Error::new(
                    *span,
                    r#"give the default as JSON, as in `default = "0"`"#,
                ));
            }
            Some((DefaultGiven::Value(json), span)) => Some((json.clone(), *span)),
            Some((DefaultGiven::Off, span))
                if wire::parts(&field.ty).is_some_and(|(name, _)| name == "bool") =>
            {
                Some((JsonValue::Bool(false).into(), *span))
            }
            _ => None,
        };
        let mut declaration = avro_idl::Field::new(&name, TypeKind::Null.into());
        declaration.doc.clone_from(&given.doc);
        declaration.default = default.clone().map(|default| default.0);
        declaration.aliases = given.aliases.iter().map(LitStr::value).collect();
        declaration.properties = properties(&given).collect();
        declared.push(declaration);
        fields.push(Field { member, name, wire, default, defaults_to_null });
    }
    let kind = DefinitionKind::Record { fields: declared, is_error: false };
    Ok(Record { definition: definition(name, kind, owner), fields, skipped })
}

/// The value that serde gives a field that it does not read, unless that is the field's `Default`.
fn serde_default(
    field: &Attributes,
    owner: &Attributes,
    member: &syn::Member,
) -> Option<TokenStream> {
    match (&field.serde.default, &owner.serde.default) {
        (Some(SerdeDefault::Function(path)), _) => Some(quote!(#path())),
        (None, Some(SerdeDefault::Function(path))) => Some(quote!(#path().#member)),
        (None, Some(SerdeDefault::Trait)) => {
            Some(quote!(<Self as ::core::default::Default>::default().#member))
        }
        (Some(SerdeDefault::Trait), _) | (None, None) => None,
    }
}

fn enumeration<'a>(
    name: Name,
    data: &'a DataEnum,
    owner: &Attributes,
    style: Style,
) -> Result<Body<'a>> {
    let (mut names, mut symbols, mut default) =
        (Names::of_variants(owner.rename_all.as_ref())?, Vec::new(), None);
    for variant in &data.variants {
        let given = style.read_variant(&variant.attrs, Place::SYMBOL)?;
        let name = names.take(own_name(&variant.ident), &given)?.0;
        if let Some(span) = given.serde.alias.filter(|_| !given.is_as_is) {
            return Err(refusal(
                span,
                "alias",
                "a symbol has one name, so give the other a variant",
            ));
        }
        match given.default {
            Some((DefaultGiven::Marker, _)) if default.is_none() => default = Some(name.clone()),
            Some((_, span)) => {
                return Err(Error::new(span, "mark one symbol with a bare `default`"));
            }
            None => {}
        }
        symbols.push(Symbol {
            ident: &variant.ident,
            name,
            other: given.serde.other.filter(|_| !given.is_as_is),
        });
    }
    // Rust's own default stands in, as it does for apache-avro.
    let is_rusts =
        |variant: &syn::Variant| variant.attrs.iter().any(|it| it.path().is_ident("default"));
    let other =
        symbols.iter().find(|symbol| symbol.other.is_some()).map(|symbol| symbol.name.clone());
    let default = default
        .or(other)
        .or_else(|| Some(symbols[data.variants.iter().position(is_rusts)?].name.clone()));
    let kind = DefinitionKind::Enum {
        symbols: symbols.iter().map(|symbol| symbol.name.clone()).collect(),
        default,
    };
    Ok(Body::Enum(definition(name, kind, owner), symbols))
}

fn union<'a>(data: &'a DataEnum, owner: &Attributes, style: Style) -> Result<Body<'a>> {
    let (mut names, mut types) = (Names::of_variants(owner.rename_all.as_ref())?, HashSet::new());
    let branch = |variant: &'a syn::Variant| {
        let (ident, fields) = (&variant.ident, &variant.fields);
        let Some(lone) =
            fields.iter().next().filter(|field| fields.len() == 1 && field.ident.is_none())
        else {
            let mut given = style.read_variant(&variant.attrs, Place::VARIANT)?;
            if let Some(span) = given.serde.other.filter(|_| !given.is_as_is) {
                return Err(refusal(span, "other", "a union has no default, so list every branch"));
            }
            given.rename_all = given.rename_all.or(owner.rename_all_fields.clone());
            let name =
                full_name(names.take(own_name(ident), &given)?, None, owner.namespace.as_ref())?;
            return Ok(Branch {
                ident,
                content: Content::Record(Box::new(record(
                    name,
                    fields,
                    &given,
                    style,
                    Place::FIELD,
                )?)),
            });
        };
        let given =
            style.read_variant(&[&variant.attrs[..], &lone.attrs].concat(), Place::CONTENT)?;
        let wire = Wire::new(&lone.ty, &given)?;
        if !types.insert(wire.schema().to_string()) {
            let message = "an Avro union cannot have two branches of one type; a variant with a named field is a record of its own";
            return Err(Error::new_spanned(wire.ty, message));
        }
        Ok(Branch { ident, content: Content::Value(wire) })
    };
    data.variants.iter().map(branch).collect::<Result<_>>().map(Body::Union)
}
