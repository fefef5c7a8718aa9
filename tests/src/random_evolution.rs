//! Seeded random changes to a schema, after which it still reads all of the old one's data.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

/// A later version of `schema`, which is a record from `random_schema`.
pub fn evolve(schema: &Value, seed: u64) -> Value {
    let mut evolver =
        Evolver { rng: Rng::with_seed(seed), definitions: HashMap::new(), renamed: HashMap::new() };
    let root = evolver.change(schema, true);
    evolver.inline(&root)
}

struct Evolver {
    rng: Rng,
    /// Kept apart until the end, since moving or dropping a field moves a type's first use.
    definitions: HashMap<String, Value>,
    renamed: HashMap<String, String>,
}

impl Evolver {
    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }

    /// Within a union, types keep their kinds, so that its branches stay distinct.
    fn change(&mut self, old: &Value, keeps_kind: bool) -> Value {
        let new = match old {
            Value::Array(branches) => {
                let mut branches: Vec<_> =
                    branches.iter().map(|branch| self.change(branch, true)).collect();
                if self.one_in(3) && !branches.contains(&json!("boolean")) {
                    branches.push(json!("boolean"));
                }
                if self.one_in(2) {
                    self.rng.shuffle(&mut branches);
                }
                return branches.into();
            }
            Value::String(name) if !keeps_kind && self.one_in(2) => match name.as_str() {
                "int" => json!(["long", "float", "double"][self.rng.usize(..3)]),
                "long" => json!(["float", "double"][self.rng.usize(..2)]),
                "float" => json!("double"),
                "string" => json!("bytes"),
                _ => old.clone(),
            },
            Value::Object(_) => self.change_object(old.clone()),
            _ => old.clone(),
        };
        match self.rng.u8(..12) {
            0 if !keeps_kind && new != "null" => json!(["null", new]),
            1 if !keeps_kind && new != "null" => json!([new, "null"]),
            _ => new,
        }
    }

    fn change_object(&mut self, mut schema: Value) -> Value {
        match schema["type"].as_str().unwrap() {
            "array" => schema["items"] = self.change(&schema["items"], false),
            "map" => schema["values"] = self.change(&schema["values"], false),
            "record" => schema["fields"] = self.change_fields(&schema["fields"]),
            "enum" if self.one_in(2) => {
                let symbols = schema["symbols"].as_array_mut().unwrap();
                self.rng.shuffle(symbols);
                symbols[0] = json!("OTHER");
                schema["default"] = json!("OTHER");
            }
            _ => {}
        }
        let Some(name) = schema["name"].as_str().map(str::to_owned) else { return schema };
        if !name.ends_with("Root") && self.one_in(5) {
            self.renamed.insert(name.clone(), format!("{name}New"));
            (schema["name"], schema["aliases"]) = (json!(format!("{name}New")), json!([name]));
        }
        self.definitions.insert(name.clone(), schema);
        json!(name)
    }

    fn change_fields(&mut self, old: &Value) -> Value {
        let mut fields = Vec::new();
        for (index, field) in old.as_array().unwrap().iter().enumerate() {
            let (name, ty) = (&field["name"], self.change(&field["type"], false));
            match self.rng.u8(..8) {
                0 => {}
                1 => fields.push(
                    json!({"name": format!("renamed{index}"), "aliases": [name], "type": ty}),
                ),
                _ => fields.push(json!({"name": name, "type": ty})),
            }
            if self.one_in(4) {
                let additions = [
                    (json!("long"), json!(-5)),
                    (json!("string"), json!("é")),
                    (json!(["null", "int"]), json!(null)),
                    (json!({"type": "array", "items": "double"}), json!([1.5, 2.0])),
                    (json!({"type": "map", "values": "boolean"}), json!({"k": true})),
                ];
                let (ty, default) = &additions[self.rng.usize(..additions.len())];
                fields
                    .push(json!({"name": format!("added{index}"), "type": ty, "default": default}));
            }
        }
        if self.one_in(2) {
            self.rng.shuffle(&mut fields);
        }
        fields.into()
    }

    fn inline(&mut self, schema: &Value) -> Value {
        let mut schema = match schema {
            Value::Array(branches) => {
                return branches.iter().map(|branch| self.inline(branch)).collect();
            }
            Value::String(name) => match self.definitions.remove(name) {
                Some(definition) => definition,
                None => return json!(self.renamed.get(name).unwrap_or(name)),
            },
            other => other.clone(),
        };
        for key in ["items", "values"] {
            if let Some(inner) = schema.get_mut(key) {
                *inner = self.inline(inner);
            }
        }
        for field in schema.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten() {
            field["type"] = self.inline(&field["type"]);
        }
        schema
    }
}
