//! Ids for messages, streams and calls, drawn from a seed that the driver supplies.

/// Nine letters and digits: the one form of call id that every provider accepts.
const LENGTH: usize = 9;

#[derive(Debug)]
pub(crate) struct Ids(fastrand::Rng);

impl Ids {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(crate) fn next(&mut self) -> String {
        (0..LENGTH).map(|_| self.0.alphanumeric()).collect()
    }

    pub(crate) fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub(crate) fn could_be_ours(id: &str) -> bool {
        id.len() == LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }
}
