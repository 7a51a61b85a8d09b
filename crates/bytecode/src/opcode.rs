//! The opcode table. A row holds everything that is known about an instruction's shape.

use crate::{
    AwaitContext, BinaryOp, CompareOp, ConstIndex, ContextMethod, Conversion, Count, Encode,
    FunctionAttribute, Intrinsic, Label, NameIndex, Operand, Reader, Resumption, UnaryOp, VariableIndex,
};

/// Where control can go after an instruction, exceptions aside.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub falls_through: bool,
    /// A jump pops the instruction's inputs and pushes nothing.
    pub target: Option<Label>,
}

macro_rules! opcodes {
    (@falls next) => { true };
    (@falls stop) => { false };
    (@variable variable $field:ident) => { Some($field) };
    (@variable $other:ident $field:ident) => { None };
    ($(
        $(#[$doc:meta])*
        $byte:literal $name:ident $({ $($field:ident: $type:ty),* })?
        stack($pops:expr => $pushes:expr) flow($next:ident $(, $target:ident)?);
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($(#[$doc])* $name $({ $($field: $type),* })?),* }

        #[allow(unused_variables)]
        impl Op {
            /// Each opcode's number and Rust name.
            pub const ALL: &[(u8, &str)] = &[$(($byte, stringify!($name))),*];

            /// Everything that the table says, which a stored file is checked against.
            pub(crate) const TABLE: &str = stringify!($($byte $name $($($type)*)? $pops $pushes $next)*);

            /// Its number, and its Rust name.
            pub const fn opcode(self) -> (u8, &'static str) {
                match self { $(Self::$name { .. } => ($byte, stringify!($name))),* }
            }

            pub fn operands(self) -> impl Iterator<Item = Operand> {
                let mut operands = [None; 2];
                let mut slots = operands.iter_mut();
                match self {$(
                    Self::$name $({ $($field),* })? => { $($(if let Some(slot) = slots.next() { *slot = Some($field.into()); })*)? }
                )*}
                operands.into_iter().flatten()
            }

            /// Whether `test` holds for each operand. Inlined, it is one short case for each kind of instruction.
            #[inline(always)]
            pub(crate) fn all_operands(self, test: impl Fn(Operand) -> bool) -> bool {
                match self { $(Self::$name $({ $($field),* })? => true $($(&& test($field.into()))*)?),* }
            }

            /// How many values it pops, and how many it then pushes.
            #[inline(always)]
            pub fn stack_effect(self) -> (u32, u32) {
                match self { $(Self::$name $({ $($field),* })? => ($pops, $pushes)),* }
            }

            #[inline(always)]
            pub fn flow(self) -> Flow {
                let falls_through = match self { $(Self::$name { .. } => opcodes!(@falls $next)),* };
                let target = match self { $(Self::$name $({ $($field),* })? => None $(.or(Some($target)))?),* };
                Flow { falls_through, target }
            }

            pub fn variable_mut(&mut self) -> Option<&mut VariableIndex> {
                match self {
                    $(Self::$name $({ $($field),* })? => None $($(.or(opcodes!(@variable $field $field)))*)?),*
                }
            }

            pub fn target_mut(&mut self) -> Option<&mut Label> {
                match self { $(Self::$name $({ $($field),* })? => None $(.or(Some($target)))?),* }
            }
        }

        impl Encode for Op {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$name $({ $($field),* })? => {
                        out.push($byte);
                        $($($field.write(out);)*)?
                    }
                )*}
            }

            fn read(input: &mut Reader) -> Option<Self> {
                Some(match input.byte()? {
                    $($byte => Self::$name $({ $($field: Encode::read(input)?),* })?,)*
                    _ => return None,
                })
            }
        }
    };
}

opcodes! {
    0x01 PopTop                                  stack(1 => 0)  flow(next);
    /// Pushes the value that is `depth` from the top, which is 1.
    0x02 Copy { depth: Count }                   stack(depth.0 => depth.0 + 1)  flow(next);
    /// Moves the top value under the `len - 1` below it.
    0x03 Rotate { len: Count }                   stack(len.0 => len.0)  flow(next);
    /// Stands for a line that has no other instruction, so that a tracer sees it.
    0x04 Nop                                     stack(0 => 0)  flow(next);
    /// Marks where a frame starts or goes on, for a tracer.
    0x05 Resume { after: Resumption }            stack(0 => 0)  flow(next);

    0x08 LoadConst { index: ConstIndex }         stack(0 => 1)  flow(next);
    0x09 LoadIntrinsic { which: Intrinsic }      stack(0 => 1)  flow(next);
    0x0A LoadBuildClass                          stack(0 => 1)  flow(next);
    /// Pushes the namespace of a module or class body.
    0x0B LoadLocals                              stack(0 => 1)  flow(next);
    0x0C LoadName { name: NameIndex }            stack(0 => 1)  flow(next);
    0x0D StoreName { name: NameIndex }           stack(1 => 0)  flow(next);
    0x0E DeleteName { name: NameIndex }          stack(0 => 0)  flow(next);
    0x0F LoadGlobal { name: NameIndex }          stack(0 => 1)  flow(next);
    0x10 StoreGlobal { name: NameIndex }         stack(1 => 0)  flow(next);
    0x11 DeleteGlobal { name: NameIndex }        stack(0 => 0)  flow(next);
    /// Pushes what the variable itself holds, which for a captured one is its cell.
    0x12 LoadFast { variable: VariableIndex }    stack(0 => 1)  flow(next);
    0x13 StoreFast { variable: VariableIndex }   stack(1 => 0)  flow(next);
    0x14 DeleteFast { variable: VariableIndex }  stack(0 => 0)  flow(next);
    /// Unbinds a variable that need not be bound.
    0x15 ClearFast { variable: VariableIndex }   stack(0 => 0)  flow(next);
    0x16 LoadDeref { variable: VariableIndex }   stack(0 => 1)  flow(next);
    0x17 StoreDeref { variable: VariableIndex }  stack(1 => 0)  flow(next);
    0x18 DeleteDeref { variable: VariableIndex } stack(0 => 0)  flow(next);
    /// Wraps what the variable holds, if anything, in a new cell.
    0x19 MakeCell { variable: VariableIndex }    stack(0 => 0)  flow(next);
    /// Fills the free variables from the function's closure.
    0x1A CopyFreeVars                            stack(0 => 0)  flow(next);
    /// Looks the name up in the mapping on top, then as a global.
    0x1B LoadFromDictOrGlobal { name: NameIndex }        stack(1 => 1)  flow(next);
    0x1C LoadFromDictOrDeref { variable: VariableIndex } stack(1 => 1)  flow(next);
    0x1D SetupAnnotations                        stack(0 => 0)  flow(next);

    0x20 LoadAttr { name: NameIndex }            stack(1 => 1)  flow(next);
    /// Pops the object, then the value.
    0x21 StoreAttr { name: NameIndex }           stack(2 => 0)  flow(next);
    0x22 DeleteAttr { name: NameIndex }          stack(1 => 0)  flow(next);
    /// Leaves the two values that `CallMethod` expects under its arguments.
    0x23 LoadMethod { name: NameIndex }          stack(1 => 2)  flow(next);
    /// `LoadMethod` on `super(class, instance)`, from those three. `implicit` if written `super()`.
    0x24 LoadSuperMethod { name: NameIndex, implicit: bool }  stack(3 => 2)  flow(next);
    0x25 BinarySubscr                            stack(2 => 1)  flow(next);
    /// Takes value, container and key.
    0x26 StoreSubscr                             stack(3 => 0)  flow(next);
    0x27 DeleteSubscr                            stack(2 => 0)  flow(next);
    /// Takes container, start, stop and step.
    0x28 BinarySlice                             stack(4 => 1)  flow(next);
    0x29 StoreSlice                              stack(5 => 0)  flow(next);

    0x30 UnaryOp { op: UnaryOp }                 stack(1 => 1)  flow(next);
    0x31 UnaryNot                                stack(1 => 1)  flow(next);
    0x32 BinaryOp { op: BinaryOp }               stack(2 => 1)  flow(next);
    0x33 InplaceOp { op: BinaryOp }              stack(2 => 1)  flow(next);
    0x34 CompareOp { op: CompareOp }             stack(2 => 1)  flow(next);
    0x35 IsOp { negated: bool }                  stack(2 => 1)  flow(next);
    0x36 ContainsOp { negated: bool }            stack(2 => 1)  flow(next);

    /// Gathers the top `len` values, deepest first.
    0x40 BuildTuple { len: Count }               stack(len.0 => 1)  flow(next);
    0x41 BuildList { len: Count }                stack(len.0 => 1)  flow(next);
    0x42 BuildSet { len: Count }                 stack(len.0 => 1)  flow(next);
    0x43 BuildMap { len: Count }                 stack(2 * len.0 => 1)  flow(next);
    0x44 BuildString { len: Count }              stack(len.0 => 1)  flow(next);
    0x45 BuildSlice                              stack(3 => 1)  flow(next);
    /// This and the next five take the collection, then what is added to it.
    0x46 ListAppend                              stack(2 => 0)  flow(next);
    0x47 ListExtend                              stack(2 => 0)  flow(next);
    0x48 SetAdd                                  stack(2 => 0)  flow(next);
    0x49 SetUpdate                               stack(2 => 0)  flow(next);
    0x4A MapAdd                                  stack(3 => 0)  flow(next);
    0x4B DictUpdate                              stack(2 => 0)  flow(next);
    /// Takes a callee, its keyword arguments and more of them, none of which may repeat.
    0x4C DictMerge                               stack(3 => 0)  flow(next);
    0x4D ListToTuple                             stack(1 => 1)  flow(next);
    /// Leaves the first item on top.
    0x4E UnpackSequence { len: Count }           stack(1 => len.0)  flow(next);
    0x4F UnpackEx { before: Count, after: Count } stack(1 => before.0 + 1 + after.0)  flow(next);
    0x50 ConvertValue { conversion: Conversion } stack(1 => 1)  flow(next);
    0x51 FormatValue                             stack(1 => 1)  flow(next);
    0x52 FormatWithSpec                          stack(2 => 1)  flow(next);

    0x60 Jump { to: Label }                      stack(0 => 0)  flow(stop, to);
    /// The same as `Jump`. Tools tell a loop by this name.
    0x65 JumpBackward { to: Label }              stack(0 => 0)  flow(stop, to);
    0x61 PopJumpIfTrue { to: Label }             stack(1 => 0)  flow(next, to);
    0x62 PopJumpIfFalse { to: Label }            stack(1 => 0)  flow(next, to);
    0x63 GetIter                                 stack(1 => 1)  flow(next);
    /// Pushes the iterator's next item or, at its end, pops it and jumps.
    0x64 ForIter { to: Label }                   stack(1 => 2)  flow(next, to);

    0x70 CallFunction { len: Count }             stack(len.0 + 1 => 1)  flow(next);
    0x71 CallMethod { len: Count }               stack(len.0 + 2 => 1)  flow(next);
    /// `names` is a tuple that names the last arguments.
    0x72 CallFunctionKw { len: Count, names: ConstIndex }  stack(len.0 + 1 => 1)  flow(next);
    0x73 CallMethodKw { len: Count, names: ConstIndex }    stack(len.0 + 2 => 1)  flow(next);
    /// Takes a callee, an iterable of arguments, and a dict of keyword arguments or `None`.
    0x74 CallFunctionEx                          stack(3 => 1)  flow(next);
    /// The same, with any mapping for the keyword arguments.
    0x7F CallWithMapping                         stack(3 => 1)  flow(next);
    0x75 MakeFunction                            stack(1 => 1)  flow(next);
    /// Takes the value, then the function, which it leaves.
    0x76 SetFunctionAttribute { which: FunctionAttribute }  stack(2 => 1)  flow(next);
    0x77 ReturnValue                             stack(1 => 0)  flow(stop);

    /// Returns a generator or coroutine that will carry on from here.
    0x80 ReturnGenerator                         stack(0 => 0)  flow(next);
    0x81 YieldValue                              stack(1 => 1)  flow(next);
    /// Delegates to an iterator until it finishes, and pushes its result.
    0x82 YieldFrom                               stack(1 => 1)  flow(next);
    0x83 GetYieldFromIter                        stack(1 => 1)  flow(next);
    0x84 GetAwaitable { context: AwaitContext }  stack(1 => 1)  flow(next);
    0x85 GetAiter                                stack(1 => 1)  flow(next);
    0x86 GetAnext                                stack(1 => 1)  flow(next);
    /// Takes an asynchronous iterator and an exception, which it raises unless that ends the loop.
    0x87 EndAsyncFor                             stack(2 => 0)  flow(next);

    /// Takes nothing, an exception, or an exception and its cause.
    0x90 RaiseVarargs { len: Count }             stack(len.0 => 0)  flow(stop);
    0x91 Reraise                                 stack(1 => 0)  flow(stop);
    /// Like `Reraise`, after tidying up: the frame ends where the exception was last raised in it.
    0x99 Propagate                               stack(1 => 0)  flow(stop);
    /// Makes the top value the exception being handled, and pushes what `PopExcept` undoes that with.
    0x92 PushExcInfo                             stack(1 => 1)  flow(next);
    0x93 PopExcept                               stack(1 => 0)  flow(next);
    0x94 CheckExcMatch                           stack(2 => 1)  flow(next);
    /// Splits an exception by an `except*` clause into the tuple (match, rest).
    0x95 CheckEgMatch                            stack(2 => 1)  flow(next);
    /// Takes the original exception and the list of what `except*` clauses left or raised.
    0x96 PrepReraiseStar                         stack(2 => 1)  flow(next);
    0x97 LoadSpecial { method: ContextMethod }   stack(1 => 1)  flow(next);
    /// Turns an exception into the tuple of arguments for `__exit__`.
    0x98 ExitArguments                           stack(1 => 1)  flow(next);

    /// Takes the level and the names wanted.
    0xA0 ImportName { name: NameIndex }          stack(2 => 1)  flow(next);
    0xA1 ImportFrom { name: NameIndex }          stack(1 => 1)  flow(next);
    0xA2 ImportStar                              stack(1 => 0)  flow(next);
    0xA3 PrintExpr                               stack(1 => 0)  flow(next);

    /// The item that is `distance` before a sequence's length.
    0xB4 ItemFromEnd { distance: Count }         stack(1 => 1)  flow(next);
    /// Whether the subject is a sequence of `len` items, or of more if `open`.
    0xB0 MatchSequence { len: Count, open: bool }  stack(1 => 1)  flow(next);
    /// The subject's values for a tuple of keys, or `None` if it is no mapping or lacks one.
    0xB1 MatchKeys                               stack(2 => 1)  flow(next);
    0xB2 CopyDictWithoutKeys                     stack(2 => 1)  flow(next);
    /// Takes subject, class and keyword names; gives the tuple of attributes, or `None`.
    0xB3 MatchClass { positional: Count }        stack(3 => 1)  flow(next);
}

impl Op {
    pub const fn is_call(self) -> bool {
        matches!(
            self,
            Self::CallFunction { .. }
                | Self::CallMethod { .. }
                | Self::CallFunctionKw { .. }
                | Self::CallMethodKw { .. }
                | Self::CallFunctionEx
                | Self::CallWithMapping
        )
    }
}
