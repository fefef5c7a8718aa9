//! The one model that every schema language is read into.

mod definition;
mod name;
mod protocol;
mod schema;
mod types;

pub use definition::{Definition, DefinitionKind, Definitions, Field, Order};
pub use name::Name;
pub use protocol::{Message, Protocol};
pub use schema::Schema;
pub use types::{Type, TypeKind};
