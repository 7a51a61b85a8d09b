//! The built-in exception classes.

use super::{Exception, base, details, group, os, unicode};
use crate::{Builtin, builtin_type};

macro_rules! exceptions {
    ($($static:ident $name:literal $(($($base:ident),*))? $([$($table:path),*])?;)*) => {
        builtin_type! {$(
            $static: Exception = $name $(, base($($base),*))?, flags(SUBCLASSABLE, DICT) $(, members($($table),*))?;
        )*}

        pub static ALL: &[&Builtin] = &[$(&$static),*];
    };
}

exceptions! {
    BASE_EXCEPTION "BaseException" [base::METHODS];
    BASE_EXCEPTION_GROUP "BaseExceptionGroup" (BASE_EXCEPTION) [group::METHODS];
    EXCEPTION "Exception" (BASE_EXCEPTION);
    ARITHMETIC_ERROR "ArithmeticError" (EXCEPTION);
    FLOATING_POINT_ERROR "FloatingPointError" (ARITHMETIC_ERROR);
    OVERFLOW_ERROR "OverflowError" (ARITHMETIC_ERROR);
    ZERO_DIVISION_ERROR "ZeroDivisionError" (ARITHMETIC_ERROR);
    ASSERTION_ERROR "AssertionError" (EXCEPTION);
    ATTRIBUTE_ERROR "AttributeError" (EXCEPTION)
        [details::ATTRIBUTE_METHODS, details::ATTRIBUTE_ATTRIBUTES];
    BUFFER_ERROR "BufferError" (EXCEPTION);
    EOF_ERROR "EOFError" (EXCEPTION);
    IMPORT_ERROR "ImportError" (EXCEPTION) [details::IMPORT_METHODS, details::IMPORT_ATTRIBUTES];
    MODULE_NOT_FOUND_ERROR "ModuleNotFoundError" (IMPORT_ERROR);
    LOOKUP_ERROR "LookupError" (EXCEPTION);
    INDEX_ERROR "IndexError" (LOOKUP_ERROR);
    KEY_ERROR "KeyError" (LOOKUP_ERROR) [details::KEY_METHODS];
    MEMORY_ERROR "MemoryError" (EXCEPTION);
    NAME_ERROR "NameError" (EXCEPTION) [details::NAME_METHODS, details::NAME_ATTRIBUTES];
    UNBOUND_LOCAL_ERROR "UnboundLocalError" (NAME_ERROR);
    OS_ERROR "OSError" (EXCEPTION) [os::METHODS, os::ATTRIBUTES];
    BLOCKING_IO_ERROR "BlockingIOError" (OS_ERROR);
    CHILD_PROCESS_ERROR "ChildProcessError" (OS_ERROR);
    CONNECTION_ERROR "ConnectionError" (OS_ERROR);
    BROKEN_PIPE_ERROR "BrokenPipeError" (CONNECTION_ERROR);
    CONNECTION_ABORTED_ERROR "ConnectionAbortedError" (CONNECTION_ERROR);
    CONNECTION_REFUSED_ERROR "ConnectionRefusedError" (CONNECTION_ERROR);
    CONNECTION_RESET_ERROR "ConnectionResetError" (CONNECTION_ERROR);
    FILE_EXISTS_ERROR "FileExistsError" (OS_ERROR);
    FILE_NOT_FOUND_ERROR "FileNotFoundError" (OS_ERROR);
    INTERRUPTED_ERROR "InterruptedError" (OS_ERROR);
    IS_A_DIRECTORY_ERROR "IsADirectoryError" (OS_ERROR);
    NOT_A_DIRECTORY_ERROR "NotADirectoryError" (OS_ERROR);
    PERMISSION_ERROR "PermissionError" (OS_ERROR);
    PROCESS_LOOKUP_ERROR "ProcessLookupError" (OS_ERROR);
    TIMEOUT_ERROR "TimeoutError" (OS_ERROR);
    REFERENCE_ERROR "ReferenceError" (EXCEPTION);
    RUNTIME_ERROR "RuntimeError" (EXCEPTION);
    NOT_IMPLEMENTED_ERROR "NotImplementedError" (RUNTIME_ERROR);
    PYTHON_FINALIZATION_ERROR "PythonFinalizationError" (RUNTIME_ERROR);
    RECURSION_ERROR "RecursionError" (RUNTIME_ERROR);
    STOP_ASYNC_ITERATION "StopAsyncIteration" (EXCEPTION);
    STOP_ITERATION "StopIteration" (EXCEPTION)
        [details::STOP_ITERATION_METHODS, details::STOP_ITERATION_ATTRIBUTES];
    SYNTAX_ERROR "SyntaxError" (EXCEPTION) [details::SYNTAX_METHODS, details::SYNTAX_ATTRIBUTES];
    INDENTATION_ERROR "IndentationError" (SYNTAX_ERROR);
    TAB_ERROR "TabError" (INDENTATION_ERROR);
    SYSTEM_ERROR "SystemError" (EXCEPTION);
    TYPE_ERROR "TypeError" (EXCEPTION);
    VALUE_ERROR "ValueError" (EXCEPTION);
    UNICODE_ERROR "UnicodeError" (VALUE_ERROR);
    UNICODE_DECODE_ERROR "UnicodeDecodeError" (UNICODE_ERROR) [unicode::DECODE, unicode::DECODE_ATTRIBUTES];
    UNICODE_ENCODE_ERROR "UnicodeEncodeError" (UNICODE_ERROR) [unicode::ENCODE, unicode::ENCODE_ATTRIBUTES];
    UNICODE_TRANSLATE_ERROR "UnicodeTranslateError" (UNICODE_ERROR)
        [unicode::TRANSLATE, unicode::TRANSLATE_ATTRIBUTES];
    WARNING "Warning" (EXCEPTION);
    BYTES_WARNING "BytesWarning" (WARNING);
    DEPRECATION_WARNING "DeprecationWarning" (WARNING);
    ENCODING_WARNING "EncodingWarning" (WARNING);
    FUTURE_WARNING "FutureWarning" (WARNING);
    IMPORT_WARNING "ImportWarning" (WARNING);
    PENDING_DEPRECATION_WARNING "PendingDeprecationWarning" (WARNING);
    RESOURCE_WARNING "ResourceWarning" (WARNING);
    RUNTIME_WARNING "RuntimeWarning" (WARNING);
    SYNTAX_WARNING "SyntaxWarning" (WARNING);
    UNICODE_WARNING "UnicodeWarning" (WARNING);
    USER_WARNING "UserWarning" (WARNING);
    GENERATOR_EXIT "GeneratorExit" (BASE_EXCEPTION);
    KEYBOARD_INTERRUPT "KeyboardInterrupt" (BASE_EXCEPTION);
    SYSTEM_EXIT "SystemExit" (BASE_EXCEPTION)
        [details::SYSTEM_EXIT_METHODS, details::SYSTEM_EXIT_ATTRIBUTES];
    EXCEPTION_GROUP "ExceptionGroup" (EXCEPTION, BASE_EXCEPTION_GROUP);
}
