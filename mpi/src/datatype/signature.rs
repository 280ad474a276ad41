//! A datatype's signature: the sequence of primitives in its packed form.

use std::sync::Arc;

use super::primitive::Primitive;

/// No sum here overflows: each is at most the size of a layout that was built.
pub struct Signature {
    parts: Parts,
    size: usize,
    elements: usize,
    pub external_size: usize,
    /// The one primitive that the whole signature repeats, if there is one.
    pub uniform: Option<Primitive>,
}

enum Parts {
    Element(Primitive),
    /// Each part is repeated at least once, and has at least one byte.
    Sequence(Vec<(usize, Arc<Signature>)>),
}

impl Signature {
    pub fn of(primitive: Primitive) -> Self {
        if let Primitive::Pair(value, index) = primitive {
            let fields = [value, index].map(|field| (1, Arc::new(Self::of(*field))));
            return Self { uniform: Some(primitive), ..Self::sequence(fields) };
        }
        Self {
            parts: Parts::Element(primitive),
            size: primitive.size(),
            elements: primitive.size().min(1),
            external_size: primitive.external_size(),
            uniform: Some(primitive),
        }
    }

    pub fn sequence(parts: impl IntoIterator<Item = (usize, Arc<Self>)>) -> Self {
        let parts: Vec<_> =
            parts.into_iter().filter(|(count, part)| *count > 0 && part.size > 0).collect();
        let total =
            |of: fn(&Self) -> usize| parts.iter().map(|(count, part)| count * of(part)).sum();
        let first = parts.first().and_then(|(_, part)| part.uniform);
        Self {
            size: total(|part| part.size),
            elements: total(|part| part.elements),
            external_size: total(|part| part.external_size),
            uniform: first.filter(|_| parts.iter().all(|(_, part)| part.uniform == first)),
            parts: Parts::Sequence(parts),
        }
    }

    /// The number of elements in the first `bytes` of any number of instances, or `None` if an element is cut there.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        self.convert(bytes, |part| (part.size, part.elements))
    }

    /// The inverse of `elements_in`.
    pub fn bytes_of(&self, elements: usize) -> Option<usize> {
        self.convert(elements, |part| (part.elements, part.size))
    }

    /// Measures a prefix in another unit. `units` gives a signature's length in the old unit and in the new.
    fn convert(&self, prefix: usize, units: fn(&Self) -> (usize, usize)) -> Option<usize> {
        if prefix == 0 {
            return Some(0);
        }
        let (from, to) = units(self);
        let mut converted = prefix.checked_div(from)?.checked_mul(to)?;
        let mut rest = prefix % from;
        if let Parts::Sequence(parts) = &self.parts {
            for (count, part) in parts {
                let taken = rest.min(count * units(part).0);
                converted = converted.checked_add(part.convert(taken, units)?)?;
                rest -= taken;
            }
        }
        (rest == 0).then_some(converted)
    }

    /// Visits the elements of `count` instances in order, as runs of one primitive.
    pub fn for_each_run(&self, count: usize, visit: &mut dyn FnMut(Primitive, usize)) {
        match &self.parts {
            Parts::Element(primitive) => visit(*primitive, count),
            Parts::Sequence(parts) => match &parts[..] {
                [] => {}
                [(repeats, part)] => part.for_each_run(count * repeats, visit),
                _ => (0..count).for_each(|_| {
                    parts.iter().for_each(|(repeats, part)| part.for_each_run(*repeats, visit));
                }),
            },
        }
    }
}
