/// An amount of calendar time. A generated fixed of logical type `duration` converts to and from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Duration {
    /// Whole months.
    pub months: u32,
    /// Whole days.
    pub days: u32,
    /// Milliseconds.
    pub millis: u32,
}

impl From<[u8; 12]> for Duration {
    fn from(bytes: [u8; 12]) -> Self {
        let [months, days, millis] =
            std::array::from_fn(|part| u32::from_le_bytes(bytes.as_chunks().0[part]));
        Self { months, days, millis }
    }
}

impl From<Duration> for [u8; 12] {
    fn from(duration: Duration) -> Self {
        let parts = [duration.months, duration.days, duration.millis].map(u32::to_le_bytes);
        std::array::from_fn(|index| parts[index / 4][index % 4])
    }
}
