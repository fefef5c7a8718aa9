//! One module for each segment of a namespace.

use std::collections::{BTreeSet, HashMap};

use super::{Case, Module, ModuleId, ROOT, Scope};

pub(super) struct Modules {
    pub(super) list: Vec<Module>,
    /// The modules and types of each module, which Rust keeps in one namespace.
    pub(super) scopes: Vec<Scope>,
    by_namespace: HashMap<String, ModuleId>,
}

impl Modules {
    pub(super) fn new<'a>(used: impl Iterator<Item = &'a str>) -> Self {
        let mut namespaces = BTreeSet::new();
        for mut namespace in used {
            while !namespace.is_empty() && namespaces.insert(namespace) {
                namespace = split(namespace).0;
            }
        }
        let by_namespace = HashMap::from([(String::new(), ROOT)]);
        let mut modules = Self { list: vec![Module::default()], scopes: Vec::new(), by_namespace };
        for namespace in namespaces {
            let (id, parent) = (modules.list.len(), modules.of(split(namespace).0));
            modules.list[parent].children.push(id);
            modules.list.push(Module { namespace: namespace.into(), ..Module::default() });
            modules.by_namespace.insert(namespace.into(), id);
        }
        (0..modules.list.len()).for_each(|parent| modules.name_children(parent));
        modules
    }

    fn name_children(&mut self, parent: ModuleId) {
        let (path, children) = (self.list[parent].path.clone(), self.list[parent].children.clone());
        let segments: Vec<_> =
            children.iter().map(|&child| split(&self.list[child].namespace).1).collect();
        let mut scope = Scope::default();
        for (ident, child) in scope.claim_all(&segments, Case::Snake).into_iter().zip(children) {
            self.list[child].path = path.iter().cloned().chain([ident]).collect();
        }
        self.scopes.push(scope);
    }

    pub(super) fn of(&self, namespace: &str) -> ModuleId {
        self.by_namespace[namespace]
    }
}

/// A namespace's parent and its last segment.
fn split(namespace: &str) -> (&str, &str) {
    namespace.rsplit_once('.').unwrap_or(("", namespace))
}
