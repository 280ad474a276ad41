//! State for each peer, made when the peer is first heard of, since most ranks talk to few others.

pub struct PeerTable<T>(Vec<Option<Box<T>>>);

impl<T> PeerTable<T> {
    pub fn new(peers: usize) -> Self {
        Self(std::iter::repeat_with(|| None).take(peers).collect())
    }

    #[inline]
    pub fn get(&self, peer: u32) -> Option<&T> {
        self.0.get(peer as usize)?.as_deref()
    }

    #[inline]
    pub fn get_mut(&mut self, peer: u32) -> Option<&mut T> {
        self.0.get_mut(peer as usize)?.as_deref_mut()
    }

    /// Panics if `peer` is beyond the table.
    #[inline(always)]
    pub fn get_or_insert_with(&mut self, peer: u32, make: impl FnOnce() -> T) -> &mut T {
        #[cold]
        fn boxed<T>(make: impl FnOnce() -> T) -> Box<T> {
            Box::new(make())
        }
        self.0[peer as usize].get_or_insert_with(|| boxed(make))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.0.iter().enumerate().filter_map(|(peer, state)| Some((peer as u32, state.as_deref()?)))
    }
}
