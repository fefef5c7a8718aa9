//! Seeded random schemas, as JSON.

use fastrand::Rng;
use serde_json::{Value, json};

const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
const LOGICAL: [(&str, &str); 8] = [
    ("int", "date"),
    ("int", "time-millis"),
    ("long", "time-micros"),
    ("long", "timestamp-millis"),
    ("long", "timestamp-nanos"),
    ("long", "local-timestamp-micros"),
    ("string", "uuid"),
    ("bytes", "decimal"),
];
const FIELD_NAMES: [&str; 10] =
    ["id", "type", "self", "userId", "user_id", "Name", "_", "x1", "match", "value"];

/// A record called `s{seed}.Root`.
pub fn record(seed: u64) -> Value {
    let namespace = format!("s{seed}");
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        namespace,
        complete: Vec::new(),
        open: Vec::new(),
        count: 0,
    };
    maker.record(format!("s{seed}.Root"), 0)
}

struct Maker {
    rng: Rng,
    namespace: String,
    complete: Vec<String>,
    /// The records being defined. Only a union with null refers to them, so that values can end.
    open: Vec<String>,
    count: usize,
}

impl Maker {
    fn name(&mut self) -> String {
        self.count += 1;
        format!("{}{}.T{}", self.namespace, ["", "", ".inner"][self.rng.usize(..3)], self.count)
    }

    fn record(&mut self, name: String, depth: usize) -> Value {
        let mut names = FIELD_NAMES;
        self.rng.shuffle(&mut names);
        let count = if depth == 0 { self.rng.usize(3..8) } else { self.rng.usize(..4) };
        self.open.push(name.clone());
        let fields: Vec<_> = names[..count]
            .iter()
            .map(|name| json!({"name": name, "type": self.any(depth + 1)}))
            .collect();
        self.complete.extend(self.open.pop());
        json!({"type": "record", "name": name, "fields": fields})
    }

    fn any(&mut self, depth: usize) -> Value {
        if self.rng.u8(..10) < 3 { self.union(depth) } else { self.single(depth).1 }
    }

    /// A type that is no union, and what it is called within one.
    fn single(&mut self, depth: usize) -> (String, Value) {
        let name = self.name();
        let schema = match self.rng.u8(..if depth > 3 { 9 } else { 14 }) {
            4 | 5 => {
                let (base, logical) = LOGICAL[self.rng.usize(..LOGICAL.len())];
                let mut schema = json!({"type": base, "logicalType": logical});
                if logical == "decimal" {
                    (schema["precision"], schema["scale"]) = (json!(70), json!(3));
                }
                return (base.into(), schema);
            }
            6 => {
                let count = if self.rng.u8(..8) == 0 { 70 } else { self.rng.usize(1..5) };
                json!({"type": "enum", "name": name, "symbols": (0..count).map(|n| format!("S{n}")).collect::<Vec<_>>()})
            }
            7 => json!({"type": "fixed", "name": name, "size": self.rng.usize(..40)}),
            8 if !self.complete.is_empty() => {
                let known = &self.complete[self.rng.usize(..self.complete.len())];
                return (known.clone(), json!(known));
            }
            9 | 10 => {
                return ("array".into(), json!({"type": "array", "items": self.any(depth + 1)}));
            }
            11 => return ("map".into(), json!({"type": "map", "values": self.any(depth + 1)})),
            12 | 13 => return (name.clone(), self.record(name, depth)),
            _ => {
                let primitive = PRIMITIVES[self.rng.usize(..PRIMITIVES.len())];
                return (primitive.into(), json!(primitive));
            }
        };
        self.complete.push(name.clone());
        (name, schema)
    }

    fn union(&mut self, depth: usize) -> Value {
        let mut branches: Vec<(String, Value)> = Vec::new();
        for _ in 0..[1, 1, 1, 2, 3, 5][self.rng.usize(..6)] {
            let known = self.complete.len();
            let branch = self.single(depth);
            if branches.iter().any(|other| other.0 == branch.0) {
                self.complete.truncate(known);
            } else {
                branches.push(branch);
            }
        }
        if self.rng.u8(..4) > 0 && branches.iter().all(|branch| branch.0 != "null") {
            if self.rng.u8(..4) == 0 {
                let name = self.open[self.rng.usize(..self.open.len())].clone();
                branches.push((name.clone(), json!(name)));
            }
            branches.insert(self.rng.usize(..=branches.len()), ("null".into(), json!("null")));
        }
        branches.into_iter().map(|branch| branch.1).collect()
    }
}
