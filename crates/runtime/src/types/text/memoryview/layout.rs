//! Where a view's items lie in its memory.
//!
//! Only the first dimension can be sliced, so a view is a run of evenly spaced, contiguous rows.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::ItemFormat;
use crate::types::containers::slice::{Selection, position};
use crate::types::numbers::int::INT;
use crate::types::text::buffer::Memory;
use crate::types::text::strings::put;
use crate::{Bytes, List, Ref, Result, Tuple, Value, Vm, raise};

const MAX_DIMENSIONS: usize = 64;

pub(crate) type Shape = SmallVec<[usize; 1]>;

#[derive(Clone)]
pub(crate) struct Layout {
    pub format: ItemFormat,
    pub shape: Shape,
    pub is_read_only: bool,
    /// The offset of the first row, and the distance to the next.
    pub start: usize,
    stride: i64,
}

impl Layout {
    pub fn packed(format: ItemFormat, shape: Shape, start: usize, is_read_only: bool) -> Self {
        let layout = Self { format, shape, is_read_only, start, stride: 0 };
        Self { stride: layout.row_size() as i64, ..layout }
    }

    fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    pub fn row_size(&self) -> usize {
        self.shape.iter().skip(1).product::<usize>() * self.format.size()
    }

    pub fn byte_count(&self) -> usize {
        self.rows() * self.row_size()
    }

    /// The distance between neighbours along `dimension`.
    #[inline]
    pub fn stride(&self, dimension: usize) -> i64 {
        match dimension {
            0 => self.stride,
            _ => (self.shape[dimension + 1..].iter().product::<usize>() * self.format.size()) as i64,
        }
    }

    /// The bytes, if the items follow each other in row order.
    pub fn contiguous(&self) -> Option<Range<usize>> {
        let is_packed = self.rows() == 1 || self.stride == self.row_size() as i64;
        is_packed.then(|| self.start..self.start + self.byte_count())
    }

    pub fn is_column_contiguous(&self) -> bool {
        self.contiguous().is_some() && self.shape.iter().filter(|&&len| len > 1).count() <= 1
    }

    pub fn row_offsets(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).map(|row| (self.start as i64 + row as i64 * self.stride) as usize)
    }

    pub fn item_offsets(&self) -> impl Iterator<Item = usize> {
        let (row_size, size) = (self.row_size(), self.format.size());
        self.row_offsets().flat_map(move |row| (row..row + row_size).step_by(size))
    }

    /// Moves `offset` to `index` along `dimension`.
    #[inline]
    pub fn step(&self, vm: &Vm, offset: usize, dimension: usize, index: i64) -> Result<usize> {
        match position(index, self.shape[dimension]) {
            Some(index) => Ok((offset as i64 + index as i64 * self.stride(dimension)) as usize),
            None => raise!(vm, INDEX_ERROR, "index out of bounds on dimension {}", dimension + 1),
        }
    }

    /// The layout of some of the rows.
    pub fn select(&self, rows: Selection) -> Self {
        let mut layout = self.clone();
        layout.shape[0] = rows.len;
        layout.stride = self.stride.saturating_mul(rows.step);
        if rows.len > 0 {
            layout.start = (self.start as i64 + rows.start as i64 * self.stride) as usize;
        }
        layout
    }

    /// A copy of the items in row order.
    pub fn gather(&self, vm: &Vm, memory: &Memory) -> Result<Ref<Bytes>> {
        if let Some(range) = self.contiguous() {
            return Bytes::new(vm, &memory.read(range));
        }
        let size = self.row_size();
        Bytes::build(vm, self.byte_count(), |mut target| {
            self.row_offsets().for_each(|row| put(&mut target, &memory.read(row..row + size)));
        })
    }

    /// A copy of the items with the first index varying fastest.
    pub fn gather_columns(&self, vm: &Vm, memory: &Memory) -> Result<Ref<Bytes>> {
        let size = self.format.size();
        Bytes::build(vm, self.byte_count(), |target| {
            for (mut rest, place) in target.chunks_mut(size).enumerate() {
                let mut offset = self.start as i64;
                for (dimension, len) in self.shape.iter().enumerate() {
                    offset += (rest % len) as i64 * self.stride(dimension);
                    rest /= len;
                }
                put(&mut &mut *place, &memory.read(offset as usize..offset as usize + size));
            }
        })
    }

    pub fn cast(&self, vm: &Vm, format: &str, shape: Option<&Value>) -> Result<Self> {
        let Some(bytes) = self.contiguous() else {
            raise!(vm, TYPE_ERROR, "memoryview: casts are restricted to C-contiguous views");
        };
        if (shape.is_some() || self.shape.len() != 1) && bytes.is_empty() {
            raise!(vm, TYPE_ERROR, "memoryview: cannot cast view with zeros in shape or strides");
        }
        let shape = shape.map(|shape| self.new_shape(vm, shape)).transpose()?;
        let format = match *format.strip_prefix('@').unwrap_or(format).as_bytes() {
            [code] if !matches!(code, b'u' | b'w') => ItemFormat::of(code),
            _ => None,
        };
        let Some(format) = format else {
            raise!(
                vm,
                VALUE_ERROR,
                "memoryview: destination format must be a native single character format prefixed with an optional '@'"
            );
        };
        if ![format, self.format].iter().any(|format| b"bBc".contains(&format.code)) {
            raise!(vm, TYPE_ERROR, "memoryview: cannot cast between two non-byte formats");
        } else if bytes.len() % format.size() != 0 {
            raise!(vm, TYPE_ERROR, "memoryview: length is not a multiple of itemsize");
        }
        let shape = shape.unwrap_or_else(|| smallvec![bytes.len() / format.size()]);
        match shape.iter().try_fold(format.size(), |size, &len| size.checked_mul(len)) {
            Some(size) if size == bytes.len() => {
                Ok(Self::packed(format, shape, self.start, self.is_read_only))
            }
            Some(_) => raise!(vm, TYPE_ERROR, "memoryview: product(shape) * itemsize != buffer size"),
            None => raise!(vm, VALUE_ERROR, "memoryview.cast(): product(shape) > SSIZE_MAX"),
        }
    }

    fn new_shape(&self, vm: &Vm, shape: &Value) -> Result<Shape> {
        if shape.downcast::<List>().is_none() && shape.downcast::<Tuple>().is_none() {
            raise!(vm, TYPE_ERROR, "shape must be a list or a tuple");
        } else if shape.sequence_item(MAX_DIMENSIONS).is_some() {
            raise!(vm, VALUE_ERROR, "memoryview: number of dimensions must not exceed {MAX_DIMENSIONS}");
        } else if self.shape.len() != 1
            && (shape.sequence_item(0).is_none() || shape.sequence_item(1).is_some())
        {
            raise!(vm, TYPE_ERROR, "memoryview: cast must be 1D -> ND or ND -> 1D");
        }
        let dimension = |len: Value| match len.is_a(&INT).then(|| vm.to_i64(&len)).transpose()? {
            Some(len @ 1..) => Ok(len as usize),
            Some(_) => raise!(vm, VALUE_ERROR, "memoryview.cast(): elements of shape must be integers > 0"),
            None => raise!(vm, TYPE_ERROR, "memoryview.cast(): elements of shape must be integers"),
        };
        (0..).map_while(|index| shape.sequence_item(index)).map(dimension).collect()
    }
}
