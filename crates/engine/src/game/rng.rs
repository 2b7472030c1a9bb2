//! The random number generator for the coin and the computer.

use rand::SeedableRng;

/// The algorithm is explicit, because rand's default generators can differ between platforms and
/// versions.
pub type GameRng = rand::rngs::Xoshiro256PlusPlus;

/// The same `seed` gives the same sequence. With `None`, the operating system supplies the seed.
pub fn create_rng(seed: Option<u64>) -> GameRng {
    match seed {
        Some(seed) => GameRng::seed_from_u64(seed),
        None => rand::make_rng(),
    }
}
