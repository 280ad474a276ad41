//! Attributes from Fortran, whose values are integers: as wide as an address, or in MPI-1's calls a
//! default `INTEGER`.

use crate::args::{Ptr, VoidPtr};
use crate::attribute::{self, Form, Labelled, Proxies};
use crate::error::Result;
use crate::object::Handle;

pub trait AttributeValue: Copy + Default + Into<i64> {
    const FORM: Form;

    /// Keeps the low bits of a value that does not fit, as the standard asks.
    fn of(address: VoidPtr) -> Self;

    fn to_address(self) -> VoidPtr {
        VoidPtr::new(self.into() as *mut u8)
    }
}

impl AttributeValue for i64 {
    const FORM: Form = Form::Aint;

    fn of(address: VoidPtr) -> Self {
        address.value() as Self
    }
}

impl AttributeValue for i32 {
    const FORM: Form = Form::Integer;

    fn of(address: VoidPtr) -> Self {
        address.value() as Self
    }
}

pub fn create_key<T: Labelled, V: AttributeValue>(
    copy: VoidPtr,
    delete: VoidPtr,
    keyval: Ptr<i32>,
    state: Ptr<V>,
) -> Result {
    attribute::create_key::<T>(copy, delete, keyval, state.get()?.to_address())?;
    let proxies = Proxies { copy: call_copy::<V>, delete: call_delete::<V> };
    attribute::set_proxies(keyval.get()?, proxies)
}

pub fn set<T: Labelled, V: AttributeValue>(object: Handle<T>, key: i32, value: Ptr<V>) -> Result {
    attribute::set(V::FORM, object, key, value.get()?.to_address())
}

pub fn get<T: Labelled, V: AttributeValue>(
    object: Handle<T>,
    keyval: i32,
    value: Ptr<V>,
    flag: Ptr<i32>,
) -> Result {
    let found = attribute::find(V::FORM, object, keyval)?;
    flag.set_flag(found.is_some())?;
    found.map_or(Ok(()), |found| value.set(V::of(found)))
}

// The callbacks' arguments have no declared intent, so each gets a variable that it may write.

unsafe extern "C-unwind" fn call_copy<V: AttributeValue>(
    function: VoidPtr,
    mut object: i32,
    mut keyval: i32,
    state: VoidPtr,
    _: Form,
    value: VoidPtr,
    copy: &mut VoidPtr,
    keep: &mut i32,
) -> i32 {
    type CopySubroutine<V> =
        unsafe extern "C-unwind" fn(&mut i32, &mut i32, &mut V, &mut V, &mut V, &mut i32, &mut i32);
    let [state, value, copied] = &mut [V::of(state), V::of(value), V::default()];
    let mut code = 0;
    // SAFETY: the program gave `create_key` a procedure with these arguments, to be called so.
    unsafe {
        if let Some(function) = function.callback::<CopySubroutine<V>>() {
            function(&mut object, &mut keyval, state, value, copied, keep, &mut code);
        }
    }
    *copy = copied.to_address();
    code
}

unsafe extern "C-unwind" fn call_delete<V: AttributeValue>(
    function: VoidPtr,
    mut object: i32,
    mut keyval: i32,
    _: Form,
    value: VoidPtr,
    state: VoidPtr,
) -> i32 {
    type DeleteSubroutine<V> =
        unsafe extern "C-unwind" fn(&mut i32, &mut i32, &mut V, &mut V, &mut i32);
    let mut code = 0;
    // SAFETY: the program gave `create_key` a procedure with these arguments, to be called so.
    unsafe {
        if let Some(function) = function.callback::<DeleteSubroutine<V>>() {
            function(&mut object, &mut keyval, &mut V::of(value), &mut V::of(state), &mut code);
        }
    }
    code
}
