//! Attributes from Fortran, whose values are integers: as wide as an address, or in MPI-1's calls a
//! default `INTEGER`.

use crate::args::{Address, Ptr};
use crate::attribute::{self, Form, Labelled, Proxies};
use crate::error::Result;
use crate::object::Handle;

pub trait Value: Copy + Default + Into<i64> {
    const FORM: Form;

    /// Keeps the low bits of a value that does not fit, as the standard asks.
    fn of(address: Address) -> Self;

    fn to_address(self) -> Address {
        Address::new(self.into() as *mut u8)
    }
}

impl Value for i64 {
    const FORM: Form = Form::Aint;

    fn of(address: Address) -> Self {
        address.value() as Self
    }
}

impl Value for i32 {
    const FORM: Form = Form::Integer;

    fn of(address: Address) -> Self {
        address.value() as Self
    }
}

pub fn create_key<T: Labelled, V: Value>(
    copy: Address,
    delete: Address,
    keyval: Ptr<i32>,
    state: Ptr<V>,
) -> Result {
    attribute::create_key::<T>(copy, delete, keyval, state.get()?.to_address())?;
    let proxies = Proxies { copy: call_copy::<V>, delete: call_delete::<V> };
    attribute::set_proxies(keyval.get()?, proxies)
}

pub fn set<T: Labelled, V: Value>(object: Handle<T>, keyval: i32, value: Ptr<V>) -> Result {
    attribute::set(V::FORM, object, keyval, value.get()?.to_address())
}

pub fn get<T: Labelled, V: Value>(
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

unsafe extern "C-unwind" fn call_copy<V: Value>(
    function: Address,
    mut object: i32,
    mut keyval: i32,
    state: Address,
    _: Form,
    value: Address,
    copy: &mut Address,
    keep: &mut i32,
) -> i32 {
    type CopyFn<V> =
        unsafe extern "C-unwind" fn(&mut i32, &mut i32, &mut V, &mut V, &mut V, &mut i32, &mut i32);
    let [state, value, copied] = &mut [V::of(state), V::of(value), V::default()];
    let mut code = 0;
    // SAFETY: the program gave `create_key` a procedure with these arguments, to be called so.
    unsafe {
        if let Some(function) = function.callback::<CopyFn<V>>() {
            function(&mut object, &mut keyval, state, value, copied, keep, &mut code);
        }
    }
    *copy = copied.to_address();
    code
}

unsafe extern "C-unwind" fn call_delete<V: Value>(
    function: Address,
    mut object: i32,
    mut keyval: i32,
    _: Form,
    value: Address,
    state: Address,
) -> i32 {
    type DeleteFn<V> = unsafe extern "C-unwind" fn(&mut i32, &mut i32, &mut V, &mut V, &mut i32);
    let mut code = 0;
    // SAFETY: the program gave `create_key` a procedure with these arguments, to be called so.
    unsafe {
        if let Some(function) = function.callback::<DeleteFn<V>>() {
            function(&mut object, &mut keyval, &mut V::of(value), &mut V::of(state), &mut code);
        }
    }
    code
}
