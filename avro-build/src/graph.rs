//! Cycles in a directed graph, found without recursion.

/// The strongly connected components, each after all those that it points to.
pub(crate) fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    let mut seen = vec![false; edges.len()];
    let order: Vec<_> =
        (0..edges.len()).flat_map(|node| post_order(node, &reversed, &mut seen)).collect();
    seen.fill(false);
    let groups = order.into_iter().rev().map(|node| post_order(node, edges, &mut seen));
    groups.filter(|group| !group.is_empty()).collect()
}

/// Each node's index among `components`.
pub(crate) fn membership(components: &[Vec<usize>]) -> Vec<usize> {
    let mut component_of = vec![0; components.iter().map(Vec::len).sum()];
    for (index, component) in components.iter().enumerate() {
        component.iter().for_each(|&node| component_of[node] = index);
    }
    component_of
}

/// The unseen nodes that `start` reaches, each after those that it leads to.
fn post_order(start: usize, edges: &[Vec<usize>], seen: &mut [bool]) -> Vec<usize> {
    let (mut finished, mut stack) = (Vec::new(), Vec::new());
    let mut next = Some(start);
    loop {
        if let Some(node) = next.filter(|&node| !std::mem::replace(&mut seen[node], true)) {
            stack.push((node, edges[node].iter()));
        }
        let Some((node, targets)) = stack.last_mut() else { return finished };
        next = targets.next().copied();
        if next.is_none() {
            finished.push(*node);
            stack.pop();
        }
    }
}
