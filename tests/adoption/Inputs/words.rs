// Collections, formatting, threads, thread-local state and a caught panic.
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

thread_local!(static CALLS: Cell<u32> = Cell::new(0));

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped {}", self.0);
    }
}

fn main() {
    let mut counts = HashMap::new();
    for word in "the quick brown fox jumps over the lazy dog and the fox".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0u128) += 1 << 70;
    }
    println!("{:?}", counts.into_iter().map(|(word, count)| (word, count / 7)).collect::<BTreeMap<_, _>>());

    let total = Arc::new(Mutex::new(0.0f64));
    let workers: Vec<_> = (1..4)
        .map(|k| {
            let total = Arc::clone(&total);
            std::thread::spawn(move || {
                CALLS.with(|calls| calls.set(calls.get() + k));
                *total.lock().unwrap() += (0..1000).map(|i| f64::from(i * k)).sum::<f64>();
                CALLS.with(Cell::get)
            })
        })
        .collect();
    println!("{:?}", workers.into_iter().map(|worker| worker.join().unwrap()).collect::<Vec<_>>());
    println!("{:.3} {}", total.lock().unwrap().sqrt(), CALLS.with(Cell::get));

    let caught = std::panic::catch_unwind(|| {
        let _guard = Noisy("while unwinding");
        vec![1, 2, 3][std::env::args().count() + 5]
    });
    println!("{}", caught.is_err());
}
