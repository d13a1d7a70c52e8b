//! A zone type in Rust, with no crates: a plain list in the host's memory.
//!
//!     rustc --edition 2021 -O --crate-type cdylib -C panic=abort zone_list.rs -o zone_list.so
mod abi;

use abi::{Changes, Host, Item, Plugin, Region, Sink, ZoneType};
use std::ffi::c_void;
use std::mem::{align_of, size_of};
use std::ptr::{null, null_mut};

pub struct List {
    host: *const Host,
    items: *mut Item, // by slot; a mask of zero marks a free one
    capacity: u32,
}

unsafe fn allocate<T>(host: *const Host, count: u32) -> *mut T {
    ((*host).allocate)(host, size_of::<T>() * count as usize, align_of::<T>()).cast()
}

unsafe fn release<T>(host: *const Host, block: *mut T, count: u32) {
    ((*host).release)(host, block.cast(), size_of::<T>() * count as usize, align_of::<T>());
}

impl List {
    unsafe fn grow(&mut self, capacity: u32) -> bool {
        let items = allocate::<Item>(self.host, capacity);
        if items.is_null() {
            return false;
        }
        let old = abi::slice(self.items, self.capacity);
        for slot in 0..capacity as usize {
            items.add(slot).write(old.get(slot).copied().unwrap_or_default());
        }
        release(self.host, self.items, self.capacity);
        (self.items, self.capacity) = (items, capacity);
        true
    }
}

unsafe extern "C" fn create(
    _: *const ZoneType<List>,
    host: *const Host,
    _: *const c_void,
    out: *mut *mut List,
) -> i32 {
    let list = allocate::<List>(host, 1);
    if list.is_null() {
        return abi::ERROR_MEMORY;
    }
    list.write(List { host, items: null_mut(), capacity: 0 });
    *out = list;
    abi::OK
}

unsafe extern "C" fn destroy(list: *mut List) {
    let List { host, items, capacity } = list.read();
    release(host, items, capacity);
    release(host, list, 1);
}

unsafe extern "C" fn apply(list: *mut List, changes: *const Changes) -> i32 {
    let (list, changes) = (&mut *list, &*changes);
    if changes.slot_limit > list.capacity && !list.grow(changes.slot_limit.next_power_of_two()) {
        return abi::ERROR_MEMORY;
    }
    for &slot in abi::slice(changes.removed, changes.removed_count) {
        (*list.items.add(slot as usize)).mask = 0;
    }
    let moved = abi::slice(changes.moved, changes.moved_count);
    for item in moved.iter().chain(abi::slice(changes.added, changes.added_count)) {
        *list.items.add(item.slot as usize) = *item;
    }
    abi::OK
}

unsafe extern "C" fn cull(list: *const List, region: *const Region, sink: *mut Sink) -> i32 {
    for item in abi::slice((*list).items, (*list).capacity) {
        if abi::meets(&*region, item) && !abi::push(sink, item.slot) {
            break;
        }
    }
    abi::OK
}

const LIST: ZoneType<List> = ZoneType {
    struct_size: size_of::<ZoneType<List>>() as u32,
    flags: 0,
    name: b"list\0".as_ptr().cast(),
    user: null_mut(),
    create,
    destroy,
    apply,
    cull,
};

static PLUGIN: Plugin<List> = Plugin {
    struct_size: size_of::<Plugin<List>>() as u32,
    abi: abi::ABI_MAJOR << 16,
    id: b"zone_list\0".as_ptr().cast(),
    version: 1,
    flags: 0,
    need_count: 0,
    type_count: 1,
    needs: null(),
    types: &(&LIST as *const _),
};

#[no_mangle]
pub extern "C" fn pcz_plugin_entry(host_abi: u32) -> *const Plugin<List> {
    if host_abi >> 16 == abi::ABI_MAJOR {
        &PLUGIN
    } else {
        null()
    }
}
