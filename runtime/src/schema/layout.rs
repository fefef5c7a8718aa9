//! A schema as numbered nodes, for work that has no generated code.

use std::collections::{BTreeSet, HashMap};
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use avro_idl::{Definition, DefinitionKind, Definitions, LogicalType, Name, Order, Type, TypeKind};

use super::{Outline, Ranking, Reading};
use crate::binary::{Hop, Width};
use crate::json::quoted;
use crate::{Encoder, Error, Result};

pub(crate) type NodeId = usize;

pub(crate) struct Layout {
    nodes: Vec<(Node, Option<LogicalType>)>,
    /// Each node in the model, without what an array, map or union holds.
    types: Vec<Type>,
    hops: Vec<Option<Hop>>,
    rankings: Vec<OnceLock<Box<Ranking>>>,
    /// Whether a value can have what readers count because it takes no bytes: itself, an array's
    /// items, or all of a record's fields.
    pub(crate) may_have_empty_items: bool,
    pub(crate) root: NodeId,
    pub(crate) definitions: Definitions,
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
    Fixed(Name, usize),
    /// With each symbol as a JSON string.
    Enum(Arc<Outline>, Vec<String>),
    Array(NodeId),
    Map(NodeId),
    Union(Vec<Branch>),
    Record(Arc<Outline>, Vec<Field>),
}

pub(crate) struct Branch {
    /// `{"label":`
    pub(crate) json_key: String,
    pub(crate) node: NodeId,
    /// Whether its values in plain JSON could be taken for other values of another branch.
    pub(crate) has_lookalike: bool,
}

pub(crate) struct Field {
    /// `{"name":` for the first field, and `,"name":` for the others.
    pub(crate) json_key: String,
    pub(crate) node: NodeId,
    pub(crate) aliases: Vec<String>,
    pub(crate) order: Order,
    default: OnceLock<Option<Vec<u8>>>,
}

impl Node {
    pub(crate) fn fixed_size(&self) -> Option<usize> {
        if let Self::Fixed(_, size) = self { Some(*size) } else { None }
    }

    pub(crate) fn name(&self) -> Option<&Name> {
        match self {
            Self::Fixed(name, _) => Some(name),
            Self::Enum(outline, _) | Self::Record(outline, _) => Some(&outline.name),
            _ => None,
        }
    }
}

fn hop(nodes: &[(Node, Option<LogicalType>)], id: NodeId) -> Option<Hop> {
    let (value, null) = match &nodes[id].0 {
        Node::Union(branches) if branches.len() == 2 => {
            let null =
                branches.iter().position(|branch| matches!(nodes[branch.node].0, Node::Null))?;
            (&nodes[branches[1 - null].node].0, Some(null as u8))
        }
        other => (other, None),
    };
    let width = match value {
        Node::Boolean => Width::Boolean,
        Node::Int => Width::Int,
        Node::Long => Width::Long,
        Node::Float => Width::Fixed(4),
        Node::Double => Width::Fixed(8),
        Node::Bytes | Node::String => Width::Stated,
        _ => return None,
    };
    Some(Hop { width, null })
}

/// For each branch of a union, whether it [has a lookalike](Branch::has_lookalike).
fn lookalikes(nodes: &[(Node, Option<LogicalType>)], id: NodeId) -> Vec<bool> {
    let Node::Union(branches) = &nodes[id].0 else { return Vec::new() };
    let types = || branches.iter().map(|branch| &nodes[branch.node]);
    if types().filter(|(node, _)| !matches!(node, Node::Null)).count() < 2 {
        return Vec::new();
    }
    let keys = |outline: &Outline| outline.members().iter().cloned().collect::<BTreeSet<_>>();
    let (mut records, mut has_aliases) = (HashMap::<_, usize>::new(), false);
    for (node, _) in types() {
        if let Node::Record(outline, fields) = node {
            *records.entry(keys(outline)).or_default() += 1;
            has_aliases |= fields.iter().any(|field| !field.aliases.is_empty());
        }
    }
    let logical_types = types().filter(|(_, logical)| logical.is_some()).count();
    let has = |test: fn(&Node) -> bool| types().any(|(node, _)| test(node));
    let has_lookalike = |(node, logical): &(Node, Option<LogicalType>)| match node {
        Node::Record(outline, _) => has_aliases || records[&keys(outline)] > 1,
        Node::Map(_) => !records.is_empty(),
        // NaN is in quotes. It is read as a string before a number, and as a number before bytes.
        Node::Float | Node::Double => has(|it| matches!(it, Node::String | Node::Enum(..))),
        Node::Bytes | Node::Fixed(..)
            if logical.is_none()
                && has(|it| matches!(it, Node::Float | Node::Double))
                && !has(|it| matches!(it, Node::String)) =>
        {
            true
        }
        // A logical type reads many spellings, and prints one.
        _ => {
            let is_text = Reading::all_of(node, *logical).iter().any(|it| it.is_quoted());
            is_text && logical_types > usize::from(logical.is_some())
        }
    };
    types().map(has_lookalike).collect()
}

fn may_have_empty_items(nodes: &[(Node, Option<LogicalType>)], root: NodeId) -> bool {
    // Any other that takes no bytes holds a record of these.
    let is_empty = |id: NodeId| match &nodes[id].0 {
        Node::Record(_, fields) => fields.is_empty(),
        other => matches!(other, Node::Null | Node::Fixed(_, 0)),
    };
    is_empty(root)
        || nodes.iter().any(|(node, _)| match node {
            Node::Array(item) => is_empty(*item),
            Node::Record(_, fields) => {
                !fields.is_empty() && fields.iter().all(|it| is_empty(it.node))
            }
            _ => false,
        })
}

impl Layout {
    pub(super) fn new(schema: &avro_idl::Schema) -> Self {
        let definitions = schema.definitions();
        let named = definitions.iter().map(|definition| &definition.name).zip(0..).collect();
        let nodes =
            definitions.iter().map(|one| (Node::Null, LogicalType::of_definition(one))).collect();
        let types =
            definitions.iter().map(|one| TypeKind::Named(one.name.clone()).into()).collect();
        let mut builder = Builder { nodes, named, types };
        for (id, definition) in definitions.iter().enumerate() {
            builder.nodes[id].0 = builder.definition(definition);
        }
        let root = builder.ty(schema.root());
        for id in 0..builder.nodes.len() {
            let marks = lookalikes(&builder.nodes, id);
            if let Node::Union(branches) = &mut builder.nodes[id].0 {
                branches
                    .iter_mut()
                    .zip(marks)
                    .for_each(|(branch, mark)| branch.has_lookalike = mark);
            }
        }
        let hops = (0..builder.nodes.len()).map(|id| hop(&builder.nodes, id)).collect();
        Self {
            hops,
            rankings: builder.nodes.iter().map(|_| OnceLock::new()).collect(),
            may_have_empty_items: may_have_empty_items(&builder.nodes, root),
            nodes: builder.nodes,
            types: builder.types,
            root,
            definitions: definitions.clone(),
        }
    }

    /// The quick way past a value of this type, if it has one.
    #[inline]
    pub(crate) fn hop(&self, id: NodeId) -> Option<Hop> {
        self.hops[id]
    }

    /// The order in which a type, or the branches of a union, are offered text.
    #[inline]
    pub(crate) fn ranking(&self, id: NodeId) -> &Ranking {
        self.rankings[id].get_or_init(|| Ranking::new(self, id).into())
    }

    /// How many nodes there are.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(crate) fn logical(&self, id: NodeId) -> Option<LogicalType> {
        self.nodes[id].1
    }

    pub(crate) fn ty(&self, id: NodeId) -> &Type {
        &self.types[id]
    }

    /// What a union's branch of this type is called.
    pub(crate) fn label(&self, id: NodeId) -> &str {
        self.ty(id).kind.label()
    }

    /// The node itself, unless it is a union.
    pub(crate) fn branches(&self, id: NodeId) -> Vec<NodeId> {
        match &self[id] {
            Node::Union(branches) => branches.iter().map(|branch| branch.node).collect(),
            _ => vec![id],
        }
    }

    /// The type as a message names it.
    pub(crate) fn describe(&self, id: NodeId) -> String {
        match (&self[id], self.logical(id)) {
            (Node::Union(branches), _) => {
                let branches: Vec<_> =
                    branches.iter().take(20).map(|branch| self.describe(branch.node)).collect();
                format!("union {{{}}}", branches.join(", "))
            }
            (Node::Fixed(name, size), None) => format!("fixed {name}({size})"),
            (Node::Fixed(name, size), Some(logical)) => {
                format!("fixed {name}({size}) of {logical}")
            }
            (Node::Enum(outline, _), _) => format!("enum {}", outline.name),
            (Node::Record(outline, _), _) => format!("record {}", outline.name),
            (_, Some(logical)) => logical.to_string(),
            (_, None) => self.label(id).to_owned(),
        }
    }

    /// The encoded default of a record's field, if it has one that is valid.
    pub(crate) fn default<'a>(
        &self,
        record: &Outline,
        fields: &'a [Field],
        index: usize,
    ) -> Option<&'a [u8]> {
        let encode = || {
            let value = self
                .definitions
                .default_of(&self.definitions[&record.name].fields()[index])?
                .ok()?;
            let mut bytes = Vec::new();
            value.encode(&mut bytes);
            Some(bytes)
        };
        fields[index].default.get_or_init(encode).as_deref()
    }

    /// Writes the default of a field that was not given.
    pub(crate) fn write_default(
        &self,
        record: &Outline,
        fields: &[Field],
        index: usize,
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let missing =
            || Error::invalid(format_args!("it is missing, and has no default in {}", record.name));
        out.output.raw(self.default(record, fields, index).ok_or_else(missing)?);
        Ok(())
    }
}

impl Index<NodeId> for Layout {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id].0
    }
}

struct Builder<'a> {
    nodes: Vec<(Node, Option<LogicalType>)>,
    named: HashMap<&'a Name, NodeId>,
    types: Vec<Type>,
}

impl Builder<'_> {
    fn definition(&mut self, definition: &Definition) -> Node {
        let name = definition.name.clone();
        match &definition.kind {
            DefinitionKind::Fixed { size } => Node::Fixed(name, *size),
            DefinitionKind::Enum { symbols, .. } => {
                let outline = Outline::new(name, symbols.iter().cloned());
                Node::Enum(Arc::new(outline), symbols.iter().map(|symbol| quoted(symbol)).collect())
            }
            DefinitionKind::Record { fields, .. } => {
                let outline = Outline::new(name, fields.iter().map(|field| field.name.clone()));
                let fields = fields.iter().enumerate().map(|(index, field)| Field {
                    json_key: format!(
                        "{}{}:",
                        if index == 0 { '{' } else { ',' },
                        quoted(&field.name)
                    ),
                    node: self.ty(&field.ty),
                    aliases: field.aliases.clone(),
                    order: field.order,
                    default: OnceLock::new(),
                });
                Node::Record(Arc::new(outline), fields.collect())
            }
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
            TypeKind::Union(branches) => {
                let branch = |ty: &Type| Branch {
                    json_key: format!("{{{}:", quoted(ty.kind.label())),
                    node: self.ty(ty),
                    has_lookalike: false,
                };
                Node::Union(branches.iter().map(branch).collect())
            }
        };
        let mut shallow = Type::from(match &ty.kind {
            TypeKind::Array(_) => TypeKind::Array(Box::new(TypeKind::Null.into())),
            TypeKind::Map(_) => TypeKind::Map(Box::new(TypeKind::Null.into())),
            TypeKind::Union(_) => TypeKind::Union(Vec::new()),
            primitive => primitive.clone(),
        });
        shallow.properties.clone_from(&ty.properties);
        self.types.push(shallow);
        self.nodes.push((node, LogicalType::of(ty)));
        self.nodes.len() - 1
    }
}
