use std::collections::HashMap;

use avro_idl::Name;

/// A record's name and field names, or an enum's name and symbols. Its values share one copy.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub(crate) name: Name,
    members: Vec<String>,
    /// The members that come after those that are searched in order.
    later: HashMap<String, usize>,
}

impl Outline {
    const SEARCHED_IN_ORDER: usize = 12;

    pub(crate) fn new(name: Name, members: impl IntoIterator<Item = String>) -> Self {
        let mut outline = Self { name, members: Vec::new(), later: HashMap::new() };
        members.into_iter().for_each(|member| outline.push(member));
        outline
    }

    pub(crate) fn push(&mut self, member: String) {
        if self.members.len() >= Self::SEARCHED_IN_ORDER {
            self.later.insert(member.clone(), self.members.len());
        }
        self.members.push(member);
    }

    #[inline]
    pub(crate) fn members(&self) -> &[String] {
        &self.members
    }

    pub(crate) fn position(&self, member: &str) -> Option<usize> {
        let early =
            self.members.iter().take(Self::SEARCHED_IN_ORDER).position(|known| known == member);
        early.or_else(|| self.later.get(member).copied())
    }
}
