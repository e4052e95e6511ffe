/// A small seeded generator (SplitMix64). It is ours so that a saved seed gives the same rain in every release.
#[derive(Debug, Clone)]
pub struct Random(u64);

impl Random {
    /// The stream for item `index` of `seed`. Any item can be had without the ones before it.
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Self(Self(seed).next_bits() ^ index).next_bits())
    }

    fn next_bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// The next number, at least 0 and below 1.
    pub fn unit(&mut self) -> f32 {
        (self.next_bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// The next number, between `low` and `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }
}
