//! What a program attaches to communicators, datatypes and windows: a name, and attributes with their keys.
//!
//! Callbacks may call the library, so none runs under a lock.

use std::any::TypeId;
use std::sync::atomic::{AtomicI64, AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::abi::{self, abi};
use crate::args::{Ptr, Text, VoidPtr};
use crate::errhandler::HandlerOwner;
use crate::error::{Error, Result, ensure, error};
use crate::object::{Handle, HandlePtr, Object, ObjectEntry, Ref, handle_kind, table};

/// `(object, key, extra state, value, copy, whether to keep the copy)`
type CopyFn =
    unsafe extern "C-unwind" fn(usize, i32, VoidPtr, VoidPtr, &mut VoidPtr, &mut i32) -> i32;
/// `(object, key, value, extra state)`
type DeleteFn = unsafe extern "C-unwind" fn(usize, i32, VoidPtr, VoidPtr) -> i32;

/// Functions that call a key's callbacks for a language other than C. Each takes the callback, and
/// then its arguments with the value's form before the value. MPICH's libraries fix this shape.
#[derive(Clone, Copy)]
pub struct Proxies {
    pub copy: unsafe extern "C-unwind" fn(
        VoidPtr,
        i32,
        i32,
        VoidPtr,
        Form,
        VoidPtr,
        &mut VoidPtr,
        &mut i32,
    ) -> i32,
    pub delete: unsafe extern "C-unwind" fn(VoidPtr, i32, i32, Form, VoidPtr, VoidPtr) -> i32,
}

/// How a language holds an attribute's value. C sees an integer from Fortran through a pointer to
/// it, and Fortran sees a pointer from C as its address. The numbers are MPICH's.
#[derive(Clone, Copy, PartialEq)]
#[repr(i32)]
pub enum Form {
    Pointer = 0,
    Aint = 1,
    Integer = 3,
}

/// `MPI_COMM_DUP_FN` and its relatives, in the standard ABI.
const DUP_FN: usize = 1;

pub enum PredefinedValue<'a> {
    /// C gets a pointer to the number. The target is little-endian, so that serves for an `int` too.
    Number(&'a AtomicI64),
    Address(VoidPtr),
}

/// Whether `keyval` is the predefined `key`. In MPICH's Fortran, each of these keys is 1 higher than in C.
pub fn is_predefined_key(keyval: i32, key: i32) -> bool {
    keyval == key || keyval == key + 1 && !abi::is_standard()
}

pub trait Labelled: Object {
    const NULL_NAME: &'static str;

    fn labels(&self) -> &Labels;

    /// The value of a predefined attribute, if `keyval` is the key of such an attribute.
    fn predefined_attribute(&self, _keyval: i32) -> Option<PredefinedValue<'_>> {
        None
    }

    /// Whose error handler is called if the object cannot be freed.
    fn owner(_object: &Ref<Self>) -> HandlerOwner {
        HandlerOwner::Default
    }
}

#[derive(Default)]
pub struct Labels {
    name: Mutex<Vec<u8>>,
    /// In the order in which they were set.
    attributes: Mutex<Vec<Attribute>>,
}

#[derive(Clone)]
struct Attribute {
    key: Ref<AttributeKey>,
    form: Form,
    /// The value stays at one address, since C may hold a pointer to it.
    value: Arc<AtomicPtr<u8>>,
}

pub struct AttributeKey {
    object_type: TypeId,
    copy: VoidPtr,
    delete: VoidPtr,
    state: VoidPtr,
    proxies: OnceLock<Proxies>,
}

handle_kind!(AttributeKey, "attribute key", Keyval, keyval_invalid);

impl Object for AttributeKey {
    table!(AttributeKey, Key);
}

impl Labels {
    pub fn named(name: &str) -> Self {
        Self { name: Mutex::new(name.into()), ..Self::default() }
    }

    fn find(&self, key: i32) -> Option<Attribute> {
        self.attributes.lock().iter().find(|attribute| attribute.keyval() == key).cloned()
    }

    /// An attribute stays if its delete callback fails.
    fn remove(&self, object: u32, attribute: &Attribute) -> Result {
        Error::from_callback(attribute.delete(object), "attribute's delete")?;
        self.attributes.lock().retain(|other| other.keyval() != attribute.keyval());
        Ok(())
    }
}

impl Attribute {
    fn new(key: Ref<AttributeKey>, form: Form, value: VoidPtr) -> Self {
        Self { key, form, value: Arc::new(value.pointer().into()) }
    }

    fn keyval(&self) -> i32 {
        self.key.handle().value() as i32
    }

    fn stored(&self) -> VoidPtr {
        VoidPtr::new(self.value.load(Relaxed))
    }

    /// The target is little-endian, so one pointer serves for integers of both widths.
    fn seen_as(&self, form: Form) -> VoidPtr {
        let is_indirect = form == Form::Pointer && self.form != Form::Pointer;
        if is_indirect { VoidPtr::new(self.value.as_ptr()) } else { self.stored() }
    }

    fn copy(&self, object: u32) -> Result<Option<Self>> {
        let (key, keyval, seen) = (&self.key, self.keyval(), self.seen_as(Form::Pointer));
        let copied = |form, value| Self::new(key.clone(), form, value);
        if key.copy.value() == DUP_FN {
            return Ok(Some(copied(self.form, self.stored())));
        }
        // SAFETY: the callback is called as this type only if the key has no proxies, and so came from C.
        let Some(copy) = (unsafe { key.copy.callback::<CopyFn>() }) else { return Ok(None) };
        let (mut value, mut keep) = (VoidPtr::NULL, 0);
        let (out, flag) = (&mut value, &mut keep);
        // SAFETY: the program gave these functions to be called so.
        let code = unsafe {
            match key.proxies.get() {
                Some(Proxies { copy, .. }) => {
                    let (form, stored) = (self.form, self.stored());
                    copy(key.copy, object as i32, keyval, key.state, form, stored, out, flag)
                }
                None => copy(object as usize, keyval, key.state, seen, out, flag),
            }
        };
        Error::from_callback(code, "attribute's copy")?;
        Ok((keep != 0).then(|| match key.proxies.get() {
            Some(_) => copied(self.form, value),
            // A pointer to the original's integer would not outlive the original.
            None if value.value() == seen.value() => copied(self.form, self.stored()),
            None => copied(Form::Pointer, value),
        }))
    }

    /// Gives the callback's code.
    fn delete(&self, object: u32) -> i32 {
        let (key, keyval) = (&self.key, self.keyval());
        // SAFETY: the callback is called as this type only if the key has no proxies, and so came from C.
        let Some(delete) = (unsafe { key.delete.callback::<DeleteFn>() }) else { return 0 };
        // SAFETY: the program gave these functions to be called so.
        unsafe {
            match key.proxies.get() {
                Some(Proxies { delete, .. }) => {
                    delete(key.delete, object as i32, keyval, self.form, self.stored(), key.state)
                }
                None => delete(object as usize, keyval, self.seen_as(Form::Pointer), key.state),
            }
        }
    }
}

fn key<T: Labelled>(keyval: i32) -> Result<Ref<AttributeKey>> {
    let key = Handle::<AttributeKey>::new(keyval as u32).get()?;
    ensure!(key.object_type == TypeId::of::<T>(), Keyval, "the key is not for a {}", T::NOUN);
    Ok(key)
}

/// Gives a duplicate the attributes that their keys choose to copy.
pub fn copy_all<T: Labelled>(from: &ObjectEntry<T>, to: &ObjectEntry<T>) -> Result {
    let attributes = from.labels().attributes.lock().clone();
    for attribute in attributes {
        match attribute.copy(from.handle().value()) {
            Ok(None) => {}
            Ok(Some(copy)) => to.labels().attributes.lock().push(copy),
            Err(error) => return delete_all(to).and(Err(error)),
        }
    }
    Ok(())
}

/// Deletes the attributes, newest first.
pub fn delete_all<T: Labelled>(object: &ObjectEntry<T>) -> Result {
    let newest = || object.labels().attributes.lock().last().cloned();
    while let Some(attribute) = newest() {
        object.labels().remove(object.handle().value(), &attribute)?;
    }
    Ok(())
}

pub fn free_owner<T: Labelled>(handle: HandlePtr<T>) -> Result {
    let object = handle.read()?.get()?;
    let free = || {
        if object.holders()? == 1 {
            delete_all(&object)?;
        }
        object.withdraw()
    };
    free().map_err(|error| error.owned_by(T::owner(&object)))?;
    handle.clear()
}

pub fn create_key<T: Labelled>(
    copy: VoidPtr,
    delete: VoidPtr,
    keyval: Ptr<i32>,
    state: VoidPtr,
) -> Result {
    keyval.require()?;
    let (object_type, proxies) = (TypeId::of::<T>(), OnceLock::new());
    let key = Ref::new(AttributeKey { object_type, copy, delete, state, proxies })?;
    keyval.set(key.publish().value() as i32)
}

pub fn free_key<T: Labelled>(keyval: Ptr<i32>) -> Result {
    key::<T>(keyval.get()?)?.withdraw()?;
    keyval.set(abi().keyval_invalid)
}

pub fn set_proxies(keyval: i32, proxies: Proxies) -> Result {
    let key = Handle::<AttributeKey>::new(keyval as u32).get()?;
    key.proxies.set(proxies).map_err(|_| error!(Keyval, "the key already has a language"))
}

pub fn set<T: Labelled>(form: Form, object: Handle<T>, keyval: i32, value: VoidPtr) -> Result {
    let attribute = Attribute::new(key::<T>(keyval)?, form, value);
    delete(object, keyval)?;
    object.get()?.labels().attributes.lock().push(attribute);
    Ok(())
}

/// An attribute's value in the given form.
pub fn find<T: Labelled>(form: Form, object: Handle<T>, keyval: i32) -> Result<Option<VoidPtr>> {
    let object = object.get()?;
    Ok(match object.predefined_attribute(keyval) {
        Some(PredefinedValue::Address(address)) => Some(address),
        Some(PredefinedValue::Number(number)) => Some(VoidPtr::new(match form {
            Form::Pointer => number.as_ptr(),
            Form::Aint | Form::Integer => number.load(Relaxed) as *mut i64,
        })),
        None => {
            key::<T>(keyval)?;
            object.labels().find(keyval).map(|attribute| attribute.seen_as(form))
        }
    })
}

pub fn get<T: Labelled>(
    form: Form,
    object: Handle<T>,
    keyval: i32,
    value: VoidPtr,
    flag: Ptr<i32>,
) -> Result {
    let found = find(form, object, keyval)?;
    flag.set_flag(found.is_some())?;
    found.map_or(Ok(()), |found| value.pointee().set(found))
}

pub fn delete<T: Labelled>(handle: Handle<T>, keyval: i32) -> Result {
    let object = handle.get()?;
    key::<T>(keyval)?;
    let found = object.labels().find(keyval);
    found.map_or(Ok(()), |attribute| object.labels().remove(handle.value(), &attribute))
}

pub fn set_name<T: Labelled>(object: Handle<T>, name: Text) -> Result {
    *object.get()?.labels().name.lock() = name.bytes()?.trim_ascii_end().to_vec();
    Ok(())
}

pub fn get_name<T: Labelled>(object: Handle<T>, name: Text, len: Ptr<i32>) -> Result {
    let text = object.optional()?.map_or(T::NULL_NAME.into(), |it| it.labels().name.lock().clone());
    len.set_len(name.set(&text, abi().max_object_name)?)
}
