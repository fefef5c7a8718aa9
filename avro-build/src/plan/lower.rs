//! Avro's types as Rust's.

use std::collections::HashMap;

use avro_idl::{
    Definition, DefinitionKind, Definitions, LogicalType, Name, SchemaSet, Type, TypeKind,
};
use proc_macro2::Ident;

use super::modules::Modules;
use super::{
    Case, Field, Item, ItemId, ItemKind, ModuleId, Plan, Scope, Traits, Ty, Union, Variant,
};
use crate::options::Options;

pub(super) fn lower<'a>(set: &'a SchemaSet, options: &'a Options) -> Plan<'a> {
    let definitions = set.definitions();
    // A protocol with no messages is only a home for types.
    let protocols: Vec<_> =
        set.protocols().iter().filter(|protocol| !protocol.messages.is_empty()).collect();
    let names =
        definitions.iter().map(|one| &one.name).chain(protocols.iter().map(|one| &one.name));
    let modules = Modules::new(names.map(Name::namespace));
    let ids = definitions.iter().map(|definition| &definition.name).zip(0..).collect();
    let mut lowering = Lowering {
        options,
        owner: "",
        definitions,
        modules,
        ids,
        items: Vec::new(),
        caseless: Vec::new(),
    };

    // The schema's own names are claimed before any is invented.
    lowering.declare_named_types();
    let traits: Vec<_> =
        protocols.iter().map(|protocol| lowering.declare_service(protocol)).collect();
    definitions.iter().enumerate().for_each(|(id, definition)| lowering.define(id, definition));
    let services = protocols.into_iter().zip(traits).map(|(protocol, ident)| {
        lowering.owner = protocol.name.full();
        lowering.service(protocol, ident)
    });
    let services: Vec<_> = services.collect();

    if options.views {
        lowering.name_views();
    }

    let mut modules = lowering.modules.list;
    services
        .iter()
        .enumerate()
        .for_each(|(index, service)| modules[service.module].services.push(index));
    Plan { set, options, modules, items: lowering.items, services }
}

pub(super) struct Lowering<'a> {
    options: &'a Options,
    /// The full name of the type or protocol that is being lowered.
    owner: &'a str,
    pub(super) definitions: &'a Definitions,
    pub(super) modules: Modules,
    pub(super) ids: HashMap<&'a Name, ItemId>,
    pub(super) items: Vec<Item<'a>>,
    /// Names of tuple structs that a parameter could have too, such as `文字`.
    caseless: Vec<String>,
}

/// Where a type is used, from which a union there takes its name.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) module: ModuleId,
    pub(super) stem: String,
    pub(super) description: String,
    /// The name that an option gives the outermost union there.
    pub(super) chosen: Option<String>,
}

impl Place {
    pub(super) fn within(&self, word: &str, description: &str) -> Self {
        let word = Case::Camel.spell(word);
        let stem = match word.trim_matches('_') {
            "" => self.stem.clone(),
            word => [self.stem.trim_end_matches('_'), word].concat(),
        };
        Self {
            module: self.module,
            stem,
            chosen: self.chosen.clone(),
            description: format!("{description} {}", self.description),
        }
    }
}

impl<'a> Lowering<'a> {
    fn declare_named_types(&mut self) {
        let mut names = vec![Vec::new(); self.modules.list.len()];
        for Definition { name, .. } in self.definitions.iter() {
            names[self.modules.of(name.namespace())].push(name.simple());
        }
        let scopes = self.modules.scopes.iter_mut().zip(names);
        let mut idents: Vec<_> =
            scopes.map(|(scope, names)| scope.claim_all(&names, Case::Camel).into_iter()).collect();
        for definition in self.definitions.iter() {
            let module = self.modules.of(definition.name.namespace());
            let ident = idents[module].next().expect("each definition claimed a name");
            let kind = match &definition.kind {
                DefinitionKind::Record { .. } => ItemKind::Record(definition, Vec::new()),
                DefinitionKind::Enum { symbols, .. } => ItemKind::Enum(
                    definition,
                    Scope::without(["SYMBOLS", "ALL"]).claim_all(symbols, Case::Camel),
                ),
                DefinitionKind::Fixed { size } => {
                    self.caseless.extend(
                        Some(ident.to_string()).filter(|name| !name.contains(char::is_uppercase)),
                    );
                    ItemKind::Fixed(definition, *size)
                }
            };
            self.owner = definition.name.full();
            self.add(module, ident, kind);
        }
    }

    /// These come last, so that turning views on changes no other name.
    fn name_views(&mut self) {
        for item in &mut self.items {
            if let ItemKind::Record(..) | ItemKind::Union(_) = item.kind {
                let name = Case::Camel.spell(&format!("{}Ref", item.ident));
                item.view = Some(self.modules.scopes[item.module].claim(&name, Case::Camel));
            }
        }
    }

    fn add(&mut self, module: ModuleId, ident: Ident, kind: ItemKind<'a>) -> ItemId {
        self.items.push(Item {
            module,
            ident,
            owner: self.owner,
            external: None,
            view: None,
            kind,
            traits: Traits::ALL,
            size: 0,
        });
        self.items.len() - 1
    }

    fn define(&mut self, id: ItemId, definition: &'a Definition) {
        let Item { module, ident, .. } = &self.items[id];
        let place = Place {
            module: *module,
            stem: ident.to_string(),
            description: definition.name.to_string(),
            chosen: None,
        };
        self.owner = definition.name.full();
        self.modules.list[place.module].items.push(id);
        let fields = self.fields(definition.fields(), "field", &place);
        if let ItemKind::Record(_, empty) = &mut self.items[id].kind {
            *empty = fields;
        }
    }

    pub(super) fn fields(
        &mut self,
        fields: &'a [avro_idl::Field],
        noun: &str,
        owner: &Place,
    ) -> Vec<Field<'a>> {
        let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
        let idents = Scope::default().claim_all(&names, Case::Snake);
        // rustc takes a parameter with the name of one of its enum's variants for a mistake.
        let variants =
            fields.iter().filter_map(|field| match &self.items[self.ids[field.ty.name()?]].kind {
                ItemKind::Enum(_, variants) => Some(variants.iter().map(Ident::to_string)),
                _ => None,
            });
        let mut taken = self.caseless.clone();
        taken.extend(variants.flatten().filter(|name| !name.contains(char::is_uppercase)));
        let parameters = match taken.is_empty() {
            true => idents.clone(),
            false => Scope::without(taken).claim_all(&names, Case::Snake),
        };
        let named = fields.iter().zip(idents).zip(parameters);
        let lowered = named.map(|((source, ident), parameter)| {
            let chosen = self.options.union_names.get(&format!("{}.{}", self.owner, source.name));
            let place = || Place {
                chosen: chosen.cloned(),
                ..owner.within(&source.name, &format!("{noun} {} of", source.name))
            };
            let default = self.definitions.default_of(source).and_then(Result::ok);
            Field { source, ident, parameter, ty: self.ty(&source.ty, &place), default }
        });
        lowered.collect()
    }

    pub(super) fn ty(&mut self, ty: &Type, place: &dyn Fn() -> Place) -> Ty {
        if let Some(logical) = LogicalType::of(ty) {
            let chosen = self.options.logical.get(logical.keyword());
            return chosen
                .map_or(Ty::Logical(logical), |rust| Ty::Converted(logical, rust.clone()));
        }
        match &ty.kind {
            TypeKind::Null => Ty::Unit,
            TypeKind::Boolean => Ty::Scalar("bool", 1),
            TypeKind::Int => Ty::Scalar("i32", 4),
            TypeKind::Long => Ty::Scalar("i64", 8),
            TypeKind::Float => Ty::Scalar("f32", 4),
            TypeKind::Double => Ty::Scalar("f64", 8),
            TypeKind::Bytes => Ty::Bytes,
            TypeKind::String => Ty::String,
            TypeKind::Named(name) => Ty::Item(self.ids[name]),
            TypeKind::Array(items) => {
                Ty::Vec(Box::new(self.ty(items, &|| place().within("Item", "an item in"))))
            }
            TypeKind::Map(values) => {
                Ty::Map(Box::new(self.ty(values, &|| place().within("Value", "a value in"))))
            }
            TypeKind::Union(branches) => {
                let null = branches.iter().position(|branch| branch.kind == TypeKind::Null);
                let others: Vec<_> =
                    branches.iter().filter(|branch| branch.kind != TypeKind::Null).collect();
                let content = match others[..] {
                    [only] if null.is_some() => self.ty(only, place),
                    _ => self.union(&others, place, false),
                };
                match null {
                    Some(index) => Ty::Option(index as u32, Box::new(content)),
                    None => content,
                }
            }
        }
    }

    pub(super) fn union(
        &mut self,
        branches: &[&Type],
        place: &dyn Fn() -> Place,
        is_error: bool,
    ) -> Ty {
        if branches.is_empty() {
            return Ty::Never;
        }
        let Place { module, stem, description, chosen } = place();
        let stem = chosen.unwrap_or(stem);
        let place = &|| Place { chosen: None, ..place() };
        let ident = self.modules.scopes[module].claim(&stem, Case::Camel);
        let variants =
            self.variant_names(branches).into_iter().zip(branches).map(|(ident, branch)| {
                let label = if branch.children().is_empty() {
                    branch.to_string()
                } else {
                    branch.kind.label().into()
                };
                Variant {
                    ident,
                    tag: branch.kind.label().into(),
                    label,
                    ty: self.ty(branch, place),
                }
            });
        let union = Union { place: description, variants: variants.collect(), is_error };
        let id = self.add(module, ident, ItemKind::Union(union));
        self.modules.list[module].items.push(id);
        Ty::Item(id)
    }

    /// A variant takes its type's name. Namesakes from different namespaces gain the last segment.
    fn variant_names(&self, branches: &[&Type]) -> Vec<Ident> {
        let rust_name = |name: &Name| self.items[self.ids[name]].ident.to_string();
        let mut uses = HashMap::new();
        for name in branches.iter().filter_map(|branch| branch.name()) {
            *uses.entry(rust_name(name)).or_insert(0) += 1;
        }
        let mut scope = Scope::default();
        let mut order: Vec<_> = branches.iter().enumerate().collect();
        order.sort_by_key(|(_, branch)| {
            branch.name().map_or((2, None), |name| (uses[&rust_name(name)].min(2) - 1, Some(name)))
        });
        let mut idents: Vec<_> = order
            .into_iter()
            .map(|(index, branch)| {
                let wanted = match branch.name() {
                    Some(name) if uses[&rust_name(name)] == 1 => rust_name(name),
                    Some(name) => {
                        let segment = name.namespace().rsplit('.').next().unwrap_or_default();
                        Case::Camel.spell(&format!("{segment}_{}", name.simple()))
                    }
                    None => Case::Camel.spell(
                        LogicalType::of(branch)
                            .map_or(branch.kind.label(), |logical| logical.keyword()),
                    ),
                };
                (index, scope.claim(&wanted, Case::Camel))
            })
            .collect();
        idents.sort_by_key(|(index, _)| *index);
        idents.into_iter().map(|(_, ident)| ident).collect()
    }
}
