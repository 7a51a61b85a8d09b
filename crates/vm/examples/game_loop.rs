//! A thousand creatures, each with a script of its own that never returns, and a slice of fuel in each frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use vm::{Interpreter, Progress, Script};

const CREATURES: u32 = 1000;
const FUEL_PER_FRAME: u64 = 200;

const BRAIN: &str = "
def think():
    return min(range(caution), key=lambda option: (option * 7919) % 101)

while True:
    think()
    walk(1)
";

struct Creature {
    brain: Interpreter,
    distance: Arc<AtomicU32>,
}

fn spawn(script: &Script, caution: u32) -> vm::Result<Creature> {
    let (mut brain, distance) =
        (Interpreter::builder().memory_limit(1 << 20).build()?, Arc::<AtomicU32>::default());
    let legs = distance.clone();
    brain.set("caution", caution)?;
    brain.define("walk", move |steps: u32| legs.fetch_add(steps, Ordering::Relaxed))?;
    brain.start(script)?;
    Ok(Creature { brain, distance })
}

/// How far each creature has got after that many frames.
fn play(frames: u32) -> vm::Result<Vec<u32>> {
    let script = Script::new("brain.py", BRAIN)?;
    let mut creatures =
        (1..=CREATURES).map(|caution| spawn(&script, caution)).collect::<vm::Result<Vec<_>>>()?;
    for _ in 0..frames {
        for creature in &mut creatures {
            assert_eq!(creature.brain.resume::<()>(FUEL_PER_FRAME)?, Progress::Paused);
        }
    }
    Ok(creatures.iter().map(|creature| creature.distance.load(Ordering::Relaxed)).collect())
}

fn main() -> vm::Result<()> {
    let (started, frames) = (Instant::now(), 120);
    let distances = play(frames)?;
    println!("{frames} frames of {CREATURES} scripts took {:?}", started.elapsed());
    println!("the rashest walked {}, and the most cautious {}", distances[0], distances[distances.len() - 1]);
    Ok(())
}

#[test]
fn those_that_think_less_walk_further_and_every_game_is_the_same() {
    let distances = play(5).unwrap();
    assert!(distances.is_sorted_by(|rash, cautious| rash >= cautious));
    assert!(distances[0] > 50 && distances[999] == 0, "{distances:?}");
    assert_eq!(distances, play(5).unwrap());
}
