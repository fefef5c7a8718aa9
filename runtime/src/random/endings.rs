//! Which types have a value of finite size, and how soon.

use std::collections::VecDeque;

use crate::schema::{Layout, Node};

/// For each node, a rank that falls along some way to a leaf. `None` if it has no finite value.
pub(super) fn ranks(layout: &Layout) -> Vec<Option<usize>> {
    let (mut users, mut waiting_for) = (vec![Vec::new(); layout.len()], vec![0; layout.len()]);
    for id in 0..layout.len() {
        waiting_for[id] = match &layout[id] {
            Node::Record(_, fields) => {
                fields.iter().for_each(|field| users[field.node].push(id));
                fields.len()
            }
            Node::Union(branches) => {
                branches.iter().for_each(|branch| users[branch.node].push(id));
                1
            }
            Node::Enum(_, symbols) => usize::from(symbols.is_empty()),
            _ => 0,
        };
    }
    let mut ready: VecDeque<_> = (0..layout.len()).filter(|&id| waiting_for[id] == 0).collect();
    let mut ranks = vec![None; layout.len()];
    for rank in 0.. {
        let Some(id) = ready.pop_front() else { break };
        ranks[id] = Some(rank);
        for &user in &users[id] {
            if waiting_for[user] == 1 {
                ready.push_back(user);
            }
            waiting_for[user] = waiting_for[user].saturating_sub(1);
        }
    }
    ranks
}
