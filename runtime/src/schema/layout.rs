//! A schema as numbered nodes, for work that has no generated code.

use std::collections::HashMap;
use std::ops::Index;

use avro_idl::{Definition, DefinitionKind, Name, Type, TypeKind};

use crate::json::quoted;

pub(crate) type NodeId = usize;

pub(crate) struct Layout {
    nodes: Vec<Node>,
    pub(crate) root: NodeId,
}

pub(crate) enum Node {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(usize),
    /// Each symbol as a JSON string.
    Enum(Vec<String>),
    Array(NodeId),
    Map(NodeId),
    Union(Vec<Member>),
    Record(Vec<Member>),
}

/// A field of a record or a branch of a union.
pub(crate) struct Member {
    pub(crate) name: String,
    /// What JSON has before its value: a brace or comma, and the name as a key.
    pub(crate) json_key: String,
    pub(crate) node: NodeId,
}

impl Layout {
    pub(super) fn new(schema: &avro_idl::Schema) -> Self {
        let definitions = schema.definitions();
        let named = definitions.iter().map(|definition| &definition.name).zip(0..).collect();
        let mut builder =
            Builder { nodes: definitions.iter().map(|_| Node::Null).collect(), named };
        for (id, definition) in definitions.iter().enumerate() {
            builder.nodes[id] = builder.definition(definition);
        }
        let root = builder.ty(schema.root());
        Self { nodes: builder.nodes, root }
    }
}

impl Index<NodeId> for Layout {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

struct Builder<'a> {
    nodes: Vec<Node>,
    named: HashMap<&'a Name, NodeId>,
}

impl Builder<'_> {
    fn definition(&mut self, definition: &Definition) -> Node {
        match &definition.kind {
            DefinitionKind::Fixed { size } => Node::Fixed(*size),
            DefinitionKind::Enum { symbols, .. } => {
                Node::Enum(symbols.iter().map(|symbol| quoted(symbol)).collect())
            }
            DefinitionKind::Record { fields, .. } => {
                let members = fields.iter().enumerate().map(|(index, field)| {
                    self.member(if index == 0 { '{' } else { ',' }, &field.name, &field.ty)
                });
                Node::Record(members.collect())
            }
        }
    }

    fn member(&mut self, lead: char, name: &str, ty: &Type) -> Member {
        Member {
            name: name.into(),
            json_key: format!("{lead}{}:", quoted(name)),
            node: self.ty(ty),
        }
    }

    fn ty(&mut self, ty: &Type) -> NodeId {
        let node = match &ty.kind {
            TypeKind::Named(name) => return self.named[name],
            TypeKind::Null => Node::Null,
            TypeKind::Boolean => Node::Boolean,
            TypeKind::Int => Node::Int,
            TypeKind::Long => Node::Long,
            TypeKind::Float => Node::Float,
            TypeKind::Double => Node::Double,
            TypeKind::Bytes => Node::Bytes,
            TypeKind::String => Node::String,
            TypeKind::Array(items) => Node::Array(self.ty(items)),
            TypeKind::Map(values) => Node::Map(self.ty(values)),
            TypeKind::Union(branches) => Node::Union(
                branches
                    .iter()
                    .map(|branch| self.member('{', branch.kind.label(), branch))
                    .collect(),
            ),
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}
