//! A thousand creatures, each with a script of its own that never returns. In each frame a script is lent its body and
//! the weather, and gets a slice of fuel.

use std::time::Instant;

use vm::{Class, HostClass, Interpreter, Object, Progress, Script};

const CREATURES: u32 = 1000;
const FUEL_PER_FRAME: u64 = 200;

const BRAIN: &str = "
def think():
    return min(range(body.caution), key=lambda option: (option * 7919) % 101)

while True:
    think()
    body.pos += weather.wind + Vector(1, 0)
    body.pos.y = min(body.pos.y, 10)
";

#[derive(Clone, Copy, Debug, Default, PartialEq, HostClass)]
#[vm(new, add)]
struct Vector {
    x: f64,
    y: f64,
}

impl std::ops::Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

#[derive(HostClass)]
struct Body {
    pos: Vector,
    #[vm(read_only)]
    caution: u32,
}

#[derive(Default, HostClass)]
struct Weather {
    wind: Vector,
}

struct Creature {
    brain: Interpreter,
    body: Body,
    /// What the script knows its body and the weather by.
    handles: [Object; 2],
}

impl Creature {
    fn spawn(script: &Script, caution: u32, weather: &Weather) -> vm::Result<Self> {
        let mut brain = Interpreter::builder().memory_limit(1 << 20).build()?;
        let body = Body { pos: Vector::default(), caution };
        let handles = brain.scope(|scope| Ok::<_, vm::Error>([scope.lend(&body)?, scope.lend(weather)?]))?;
        brain.set("body", &handles[0])?;
        brain.set("weather", &handles[1])?;
        brain.set("Vector", Class::<Vector>::new())?;
        brain.start(script)?;
        Ok(Self { brain, body, handles })
    }

    fn live(&mut self, weather: &Weather) -> vm::Result<Progress<()>> {
        self.brain.scope(|scope| {
            scope.lend_as(&self.handles[0], &mut self.body)?;
            scope.lend_as(&self.handles[1], weather)?;
            scope.resume(FUEL_PER_FRAME)
        })
    }
}

/// Where each creature is after that many frames.
fn play(frames: u32) -> vm::Result<Vec<Vector>> {
    let (script, mut weather) = (Script::new("brain.py", BRAIN)?, Weather::default());
    let mut creatures = (1..=CREATURES)
        .map(|caution| Creature::spawn(&script, caution, &weather))
        .collect::<vm::Result<Vec<_>>>()?;
    for frame in 0..frames {
        weather.wind.y = f64::from(frame % 3);
        for creature in &mut creatures {
            assert_eq!(creature.live(&weather)?, Progress::Paused);
        }
    }
    Ok(creatures.iter().map(|creature| creature.body.pos).collect())
}

fn main() -> vm::Result<()> {
    let (started, frames) = (Instant::now(), 120);
    let places = play(frames)?;
    println!("{frames} frames of {CREATURES} scripts took {:?}", started.elapsed());
    println!("the rashest is at {:?}, and the most cautious at {:?}", places[0], places[places.len() - 1]);
    Ok(())
}

#[test]
fn those_that_think_less_walk_further_and_every_game_is_the_same() {
    let places = play(5).unwrap();
    assert!(places.is_sorted_by(|rash, cautious| rash.x >= cautious.x));
    assert!(places[0].x > 50.0 && places[0].y >= 10.0 && places[999].x == 0.0, "{places:?}");
    assert_eq!(places, play(5).unwrap());
}
