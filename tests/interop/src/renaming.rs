//! Seeded pairs of schemas that differ in names and aliases. Names come from small pools, so that
//! they are often swapped, shifted and reused.

use fastrand::Rng;
use serde_json::{Value, json};

const TYPE_NAMES: [&str; 10] =
    ["a.A", "a.B", "a.C", "a.D", "a.E", "a.F", "b.A", "b.B", "b.C", "c.A"];
const FIELD_NAMES: [&str; 6] = ["p", "q", "r", "s", "t", "u"];

/// What the reader's schema may change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Changes {
    /// Fields are renamed, moved, dropped and added, and take any aliases.
    Fields,
    /// Types take other names, each with its old one as an alias.
    Types,
    /// Both, and types also lose their names, take any aliases and are split in two.
    Anything,
}

#[derive(Clone)]
enum Type {
    Primitive(&'static str),
    /// The index of a definition, which is before the one that uses it.
    Named(usize),
    Array(Box<Type>),
    Union(Vec<Type>),
}

#[derive(Clone)]
struct Field {
    name: &'static str,
    aliases: Vec<&'static str>,
    ty: Type,
    has_default: bool,
}

#[derive(Clone)]
struct Definition {
    name: &'static str,
    aliases: Vec<&'static str>,
    keyword: &'static str,
    fields: Vec<Field>,
}

/// A writer's schema and a reader's, as JSON.
pub fn pair(seed: u64, changes: Changes) -> [String; 2] {
    let rng = &mut Rng::with_seed(seed);
    let old = definitions(rng);
    let mut new = old.clone();
    if changes != Changes::Fields {
        rename_types(&mut new, changes, rng);
    }
    if changes == Changes::Anything && rng.u8(..3) == 0 {
        split_first_type(&mut new, old[0].name, rng);
    }
    for definition in new.iter_mut().filter(|it| it.keyword == "record") {
        if changes != Changes::Types && rng.bool() {
            change_fields(&mut definition.fields, rng);
        }
    }
    [old, new].map(|all| {
        to_json(&Type::Named(all.len() - 1), &all, &mut vec![false; all.len()]).to_string()
    })
}

fn shuffled<const N: usize>(mut names: [&'static str; N], rng: &mut Rng) -> [&'static str; N] {
    rng.shuffle(&mut names);
    names
}

fn definitions(rng: &mut Rng) -> Vec<Definition> {
    let (names, count) = (shuffled(TYPE_NAMES, rng), rng.usize(2..6));
    let definition = |index| {
        let keyword = ["record", "record", "enum", "fixed"][rng.usize(..4)];
        let keyword = if index + 1 == count { "record" } else { keyword };
        let width = if keyword == "record" { rng.usize(1..5) } else { 0 };
        let fields = shuffled(FIELD_NAMES, rng).into_iter().take(width).map(|name| Field {
            name,
            aliases: Vec::new(),
            ty: any_type(index, rng),
            has_default: rng.u8(..3) == 0,
        });
        Definition { name: names[index], aliases: Vec::new(), keyword, fields: fields.collect() }
    };
    (0..count).map(definition).collect()
}

fn any_type(known: usize, rng: &mut Rng) -> Type {
    match rng.u8(..if known == 0 { 3 } else { 9 }) {
        0 | 1 => Type::Primitive("int"),
        2 => Type::Primitive("string"),
        3 | 4 => Type::Named(rng.usize(..known)),
        5 => Type::Array(Box::new(any_type(known, rng))),
        _ => {
            let mut branches: Vec<_> = (0..known).filter(|_| rng.bool()).map(Type::Named).collect();
            branches.insert(rng.usize(..=branches.len()), Type::Primitive("null"));
            Type::Union(branches)
        }
    }
}

fn rename_types(all: &mut [Definition], changes: Changes, rng: &mut Rng) {
    let is_wild = changes == Changes::Anything;
    let old_names: Vec<_> = all.iter().map(|it| it.name).collect();
    for index in (0..all.len()).filter(|_| rng.bool()).collect::<Vec<_>>() {
        let name = rng.choice(TYPE_NAMES).unwrap();
        let old_name = all[index].name;
        if let Some(owner) = all.iter_mut().find(|it| it.name == name) {
            owner.name = old_name;
        }
        all[index].name = name;
    }
    for (definition, old_name) in all.iter_mut().zip(old_names) {
        if definition.name != old_name && !(is_wild && rng.u8(..4) == 0) {
            definition.aliases.push(old_name);
        }
        if is_wild && rng.u8(..10) == 0 {
            definition.aliases.extend(rng.choice(TYPE_NAMES));
        }
    }
}

/// Some uses of the first type become uses of a copy, which has its old name as an alias.
fn split_first_type(all: &mut Vec<Definition>, old_name: &'static str, rng: &mut Rng) {
    fn repoint(ty: &mut Type, rng: &mut Rng) {
        match ty {
            Type::Primitive(_) => {}
            Type::Named(index) => *index += usize::from(*index > 0 || rng.bool()),
            Type::Array(item) => repoint(item, rng),
            Type::Union(branches) => branches.iter_mut().for_each(|it| repoint(it, rng)),
        }
    }
    let unused = TYPE_NAMES.into_iter().filter(|name| all.iter().all(|it| it.name != *name));
    let name = rng.choice(Vec::from_iter(unused)).unwrap();
    all.insert(0, Definition { name, aliases: vec![old_name], ..all[0].clone() });
    all.iter_mut().flat_map(|it| &mut it.fields).for_each(|field| repoint(&mut field.ty, rng));
}

fn change_fields(fields: &mut Vec<Field>, rng: &mut Rng) {
    let old_names: Vec<_> = fields.iter().map(|it| it.name).collect();
    let (index, name) = (rng.usize(..fields.len()), rng.choice(FIELD_NAMES).unwrap());
    if let Some(owner) = fields.iter_mut().find(|it| it.name == name) {
        owner.name = old_names[index];
    }
    fields[index].name = name;
    for (field, old_name) in fields.iter_mut().zip(old_names) {
        field.aliases.extend((field.name != old_name).then_some(old_name));
        if rng.u8(..12) == 0 {
            field.aliases.extend(rng.choice(FIELD_NAMES));
        }
        field.has_default |= rng.u8(..6) == 0;
        if let (Type::Union(branches), 0) = (&mut field.ty, rng.u8(..3)) {
            rng.shuffle(branches);
        }
    }
    let name = rng.choice(FIELD_NAMES).unwrap();
    match rng.u8(..4) {
        0 => rng.shuffle(fields),
        1 => drop(fields.pop()),
        2 if fields.iter().all(|it| it.name != name) => {
            fields.push(Field {
                name,
                aliases: Vec::new(),
                ty: any_type(0, rng),
                has_default: true,
            });
        }
        _ => {}
    }
}

fn to_json(ty: &Type, all: &[Definition], is_defined: &mut [bool]) -> Value {
    let index = match ty {
        Type::Primitive(name) => return json!(name),
        Type::Array(item) => {
            return json!({"type": "array", "items": to_json(item, all, is_defined)});
        }
        Type::Union(branches) => {
            return branches.iter().map(|it| to_json(it, all, is_defined)).collect();
        }
        Type::Named(index) => *index,
    };
    let Definition { name, aliases, keyword, fields } = &all[index];
    if std::mem::replace(&mut is_defined[index], true) {
        return json!(name);
    }
    let field = |Field { name, aliases, ty, has_default }: &Field| {
        let mut json =
            json!({"name": name, "aliases": aliases, "type": to_json(ty, all, is_defined)});
        if *has_default {
            json["default"] = default_of(ty, all);
        }
        json
    };
    let (key, content) = match *keyword {
        "enum" => ("symbols", json!(["X", "Y"])),
        "fixed" => ("size", json!(1)),
        _ => ("fields", fields.iter().map(field).collect()),
    };
    json!({"type": keyword, "name": name, "aliases": aliases, key: content})
}

fn default_of(ty: &Type, all: &[Definition]) -> Value {
    match ty {
        Type::Primitive("int") => json!(7),
        Type::Primitive("string") => json!("none"),
        Type::Primitive(_) => Value::Null,
        Type::Array(item) => json!([default_of(item, all)]),
        Type::Union(branches) => default_of(&branches[0], all),
        Type::Named(index) if all[*index].keyword == "record" => {
            all[*index].fields.iter().map(|it| (it.name, default_of(&it.ty, all))).collect()
        }
        Type::Named(_) => json!("X"),
    }
}
