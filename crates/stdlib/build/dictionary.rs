//! Chooses the text that every module's compression starts from. Most modules are too short to find much in themselves.

/// As far back as deflate can refer.
const LEN: usize = 32 << 10;
const PIECE: usize = 64;
/// Pieces are judged by the runs of this many bytes in them.
const GRAM: usize = 5;
const HASH_BITS: u32 = 22;

/// The hash of each run of `GRAM` bytes.
fn grams(bytes: &[u8]) -> Vec<usize> {
    let number = |gram: &[u8]| gram.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let hash = |gram| (number(gram).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize;
    bytes.windows(GRAM).map(hash).collect()
}

/// From each stretch of the library, the piece that the most modules have parts of, if no earlier piece has those.
pub fn train(modules: &[Vec<u8>]) -> Vec<u8> {
    let mut users = vec![0u32; 1 << HASH_BITS];
    for module in modules {
        let mut own = grams(module);
        own.sort_unstable();
        own.dedup();
        own.into_iter().for_each(|gram| users[gram] += 1);
    }
    let (all, mut pieces) = (modules.concat(), Vec::new());
    for stretch in all.chunks(all.len().div_ceil(LEN / PIECE).max(PIECE)) {
        let grams = grams(stretch);
        let worths =
            grams.windows(PIECE - GRAM + 1).map(|piece| piece.iter().map(|&gram| users[gram]).sum::<u32>());
        let Some((worth, start)) = worths.zip(0..).max() else { continue };
        grams[start..=start + PIECE - GRAM].iter().for_each(|&gram| users[gram] = 0);
        pieces.push((worth, &stretch[start..start + PIECE]));
    }
    // The end is the cheapest to refer to.
    pieces.sort_unstable();
    pieces.into_iter().flat_map(|(_, piece)| piece).copied().collect()
}
