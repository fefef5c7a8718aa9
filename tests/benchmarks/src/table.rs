//! Times rivals in turn and prints their ratios.

use std::time::{Duration, Instant};

const ROUNDS: usize = 25;
/// A slow rival stops early, but never before its third round.
const TIME_FOR_EACH: Duration = Duration::from_millis(700);

/// One pass over all of a row's records.
pub type Pass<'a> = &'a mut dyn FnMut();

pub struct Table {
    filter: String,
    /// The rows that fell short of their targets.
    pub missed: Vec<String>,
}

impl Table {
    /// Only rows whose names contain `filter` are timed.
    pub fn new(filter: String) -> Self {
        Self { filter, missed: Vec::new() }
    }

    pub fn heading(&self, peers: &[&str]) {
        let columns: String = peers.iter().map(|peer| format!(" {peer} | ratio |")).collect();
        println!("\n| work | ours, ns |{columns} target |");
        println!("| --- | ---: |{} --- |", " ---: | ---: |".repeat(peers.len()));
    }

    /// The first pass is ours. `target` is the least ratio wanted against the first peer.
    pub fn row(
        &mut self,
        name: &str,
        records: usize,
        target: Option<f64>,
        passes: &mut [Pass<'_>],
    ) {
        if !name.contains(&self.filter) {
            return;
        }
        let nanos: Vec<_> = best_times(passes)
            .iter()
            .map(|best| best.as_secs_f64() * 1e9 / records as f64)
            .collect();
        let columns: String = nanos[1..]
            .iter()
            .map(|peer| format!(" {peer:.0} | {:.2} |", peer / nanos[0]))
            .collect();
        let verdict = match target {
            Some(target) if nanos[1] / nanos[0] >= target => format!("{target:.2}, met"),
            Some(target) => {
                self.missed.push(name.into());
                format!("{target:.2}, missed")
            }
            None => String::new(),
        };
        println!("| {name} | {:.1} |{columns} {verdict} |", nanos[0]);
    }
}

/// Rivals take turns, so that a slow spell of the machine falls on them all.
fn best_times(passes: &mut [Pass<'_>]) -> Vec<Duration> {
    let mut best = vec![Duration::MAX; passes.len()];
    let mut spent = vec![Duration::ZERO; passes.len()];
    for round in 0..ROUNDS {
        for (index, pass) in passes.iter_mut().enumerate() {
            if round < 3 || spent[index] < TIME_FOR_EACH {
                let start = Instant::now();
                pass();
                let time = start.elapsed();
                best[index] = best[index].min(time);
                spent[index] += time;
            }
        }
    }
    best
}
