//! Text, bytes, and the buffers that lend them.

pub mod buffer;
pub mod bytearray;
pub mod bytes;
pub mod memoryview;
pub mod region;
pub mod str;
pub mod strings;
