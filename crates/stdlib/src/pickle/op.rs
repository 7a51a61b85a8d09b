//! The opcodes. A pickle is a program for a small stack machine.

macro_rules! opcodes {
    ($($name:ident $byte:literal,)*) => {
        $(pub const $name: u8 = $byte;)*
        pub const ALL: &[(&str, u8)] = &[$((stringify!($name), $byte)),*];
    };
}

opcodes! {
    ADDITEMS 0x90, APPEND b'a', APPENDS b'e', BINBYTES b'B', BINBYTES8 0x8E, BINFLOAT b'G', BINGET b'h',
    BININT b'J', BININT1 b'K', BININT2 b'M', BINPERSID b'Q', BINPUT b'q', BINSTRING b'T', BINUNICODE b'X',
    BINUNICODE8 0x8D, BUILD b'b', BYTEARRAY8 0x96, DICT b'd', DUP b'2', EMPTY_DICT b'}', EMPTY_LIST b']',
    EMPTY_SET 0x8F, EMPTY_TUPLE b')', EXT1 0x82, EXT2 0x83, EXT4 0x84, FLOAT b'F', FRAME 0x95,
    FROZENSET 0x91, GET b'g', GLOBAL b'c', INST b'i', INT b'I', LIST b'l', LONG b'L', LONG1 0x8A,
    LONG4 0x8B, LONG_BINGET b'j', LONG_BINPUT b'r', MARK b'(', MEMOIZE 0x94, NEWFALSE 0x89, NEWOBJ 0x81,
    NEWOBJ_EX 0x92, NEWTRUE 0x88, NEXT_BUFFER 0x97, NONE b'N', OBJ b'o', PERSID b'P', POP b'0',
    POP_MARK b'1', PROTO 0x80, PUT b'p', READONLY_BUFFER 0x98, REDUCE b'R', SETITEM b's', SETITEMS b'u',
    SHORT_BINBYTES b'C', SHORT_BINSTRING b'U', SHORT_BINUNICODE 0x8C, STACK_GLOBAL 0x93, STOP b'.',
    STRING b'S', TUPLE b't', TUPLE1 0x85, TUPLE2 0x86, TUPLE3 0x87, UNICODE b'V',
}
