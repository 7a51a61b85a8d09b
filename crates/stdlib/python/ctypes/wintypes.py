"""The names that Windows gives to C's plain types."""

import ctypes

_NAMES = {
    "c_ubyte": "BYTE BOOLEAN",
    "c_char": "CHAR",
    "c_wchar": "WCHAR",
    "c_short": "SHORT",
    "c_ushort": "USHORT WORD ATOM LANGID",
    "c_int": "INT",
    "c_uint": "UINT",
    "c_long": "LONG BOOL LPARAM",
    "c_ulong": "ULONG DWORD WPARAM COLORREF LCID LCTYPE LGRPID",
    "c_longlong": "LARGE_INTEGER",
    "c_ulonglong": "ULARGE_INTEGER",
    "c_float": "FLOAT",
    "c_double": "DOUBLE",
    "c_char_p": "LPSTR LPCSTR",
    "c_wchar_p": "LPWSTR LPCWSTR",
    "c_void_p": "LPVOID LPCVOID HANDLE HDC HINSTANCE HKEY HMODULE HWND",
}
globals().update({name: getattr(ctypes, kind) for kind, names in _NAMES.items() for name in names.split()})
MAX_PATH = 260
