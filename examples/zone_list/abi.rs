//! The part of <pcz/plugin.h> that a simple zone type needs. The header is the specification.
#![allow(dead_code)] // fields are here for their place in the layout

use std::ffi::c_void;
use std::os::raw::c_char;

pub const ABI_MAJOR: u32 = 1;
pub const OK: i32 = 0;
pub const ERROR_MEMORY: i32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Box3 {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Item {
    pub slot: u32,
    pub mask: u32,
    pub bounds: Box3,
}

#[repr(C)]
pub struct Changes {
    pub struct_size: u32,
    pub slot_limit: u32,
    pub removed_count: u32,
    pub moved_count: u32,
    pub added_count: u32,
    pub removed: *const u32,
    pub moved: *const Item,
    pub added: *const Item,
}

/// The host makes this struct and the next two, so their later fields can be left out.
#[repr(C)]
pub struct Region {
    pub struct_size: u32,
    pub mask: u32,
    pub bounds: Box3,
    pub plane_count: u32,
    pub planes: *const [f32; 4],
}

#[repr(C)]
pub struct Sink {
    pub struct_size: u32,
    pub count: u32,
    pub capacity: u32,
    pub max_distance: f32,
    pub slots: *mut u32,
    pub flush: unsafe extern "C" fn(*mut Sink) -> bool,
}

#[repr(C)]
pub struct Host {
    pub struct_size: u32,
    pub abi: u32,
    pub allocate: unsafe extern "C" fn(*const Host, usize, usize) -> *mut c_void,
    pub release: unsafe extern "C" fn(*const Host, *mut c_void, usize, usize),
}

/// Ends before the optional fields, as its `struct_size` tells the host.
#[repr(C)]
pub struct ZoneType<Index> {
    pub struct_size: u32,
    pub flags: u32,
    pub name: *const c_char,
    pub user: *mut c_void,
    pub create:
        unsafe extern "C" fn(*const Self, *const Host, *const c_void, *mut *mut Index) -> i32,
    pub destroy: unsafe extern "C" fn(*mut Index),
    pub apply: unsafe extern "C" fn(*mut Index, *const Changes) -> i32,
    pub cull: unsafe extern "C" fn(*const Index, *const Region, *mut Sink) -> i32,
}

#[repr(C)]
pub struct Plugin<Index> {
    pub struct_size: u32,
    pub abi: u32,
    pub id: *const c_char,
    pub version: u32,
    pub flags: u32,
    pub need_count: u32,
    pub type_count: u32,
    pub needs: *const c_void,
    pub types: *const *const ZoneType<Index>,
}

// The table is constant, and points only to constants.
unsafe impl<Index> Sync for Plugin<Index> {}

/// C may pass null for an empty array, which a Rust slice may not hold.
pub unsafe fn slice<'a, T>(items: *const T, count: u32) -> &'a [T] {
    match count {
        0 => &[],
        _ => std::slice::from_raw_parts(items, count as usize),
    }
}

/// `pcz_sink_push`. False means stop.
pub unsafe fn push(sink: *mut Sink, slot: u32) -> bool {
    if (*sink).count == (*sink).capacity && !((*sink).flush)(sink) {
        return false;
    }
    *(*sink).slots.add((*sink).count as usize) = slot;
    (*sink).count += 1;
    true
}

/// `pcz_region_meets`, with its sums in the same order.
pub unsafe fn meets(region: &Region, item: &Item) -> bool {
    let Box3 { min, max } = item.bounds;
    let overlaps = |i: usize| min[i] <= region.bounds.max[i] && max[i] >= region.bounds.min[i];
    let reaches = |plane: &[f32; 4]| {
        let term = |i: usize| plane[i] * if plane[i] < 0.0 { min[i] } else { max[i] };
        (term(0) + term(1)) + (term(2) + plane[3]) >= 0.0
    };
    item.mask & region.mask != 0
        && (0..3).all(overlaps)
        && slice(region.planes, region.plane_count).iter().all(reaches)
}
