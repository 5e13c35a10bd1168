"""Distinguishes a crash from a deliberate failure, such as an exit code, an assertion or the client's own `raise`."""

import re
import signal
import traceback

_FATAL_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")
]
_SHELL_SIGNAL_OFFSET = 128
_MAX_LINE_LENGTH = 300

_PYTHON_FRAME = re.compile(r'  File "(?P<path>.*)", line \d+.*\n(?P<source>(?:    .*\n)*+)(?P<error>[A-Za-z_].*)?')
_PYTHON_GROUP_MARGIN = re.compile(r"^ +\| ", re.MULTILINE)
_PYTHON_LIBRARY_PATH = re.compile(r"/(site-packages|dist-packages|lib/python[\d.]+t?)/|^<frozen ")
_PYTHON_RAISE = re.compile(r"(^|[:;])\s*(raise|assert)\b", re.MULTILINE)
_PYTHON_RUNTIME_ERROR = re.compile(
    r"(Type|Key|Index|Attribute|Name|UnboundLocal|ZeroDivision|Value|Unicode\w*|Recursion|Overflow|Import|Syntax"
    r"|ModuleNotFound|OS|File\w+|\w+Directory|Permission|Connect\w*|HTTP\w*|URL|ClientResponse|JSONDecode|Statistics"
    r"|Validation|Parser|EmptyData|Integrity|Operational|Programming)Error|InvalidURL|StopIteration"
)
_RUNTIME_TRACES = re.compile(
    r"""
    ^panic:\ (?:runtime\ error|interface\ conversion|assignment\ to\ entry\ in\ nil\ map).*               # Go
  | ^fatal\ error:\ .*(?=\n+(?:goroutine|runtime\ stack))
  | ^Exception\ in\ thread\ ".*"\ java\.[\w.]*\.(?:NullPointer|ClassCast|\w*IndexOutOfBounds|Arithmetic   # Java
        |NumberFormat|NoSuchElement|NoSuchFile|FileNotFound|InvalidPath|MalformedInput|DateTimeParse)Exception.*
  | ^\S+:\d+:in\ .*\((?:NoMethod|Name|Type|ZeroDivision|Key|FloatDomain|JSON::Parser                      # Ruby
        |URI::InvalidURI|Encoding::\w+)Error\)$
  | ^jq:\ error\ \(at\ [^)]*\):\ (?:Cannot\ (?:iterate|index)|.*\ cannot\ be\ |.*\ has\ no\ (?:keys|length)).*   # jq
  | ^(?:jq:\ )?parse\ error:\ .*\ at\ line\ \d+.*
  | ^\S+:\ (?:line\ )?\d+:\ .*(?:unbound\ variable|parameter\ not\ set|division\ by\ (?:0|zero)           # shells
        |syntax\ error|integer\ (?:expression\ )?expected|unary\ operator\ expected|Illegal\ number|bad\ substitution
        |command\ not\ found).*
    """,
    re.MULTILINE | re.VERBOSE,
)
_NODE_ERROR = re.compile(
    r"^(?:(?P<source>.*)\n *\^+\n+)?(?P<error>(?:Type|Reference|Range|Syntax|URI)Error\b.*|Error: E[A-Z]+: .*)\n +at ",
    re.MULTILINE,
)


def find_command_crash(exit_code: int, error_output: str) -> str | None:
    """Return the line that describes a command's crash, or None. A negative `exit_code` is a signal's number.

    A trace with exit code 0 is not a crash: the client may have logged an error that it handled.
    """
    if exit_code == 0:
        return None
    text = "".join(f"{line[:_MAX_LINE_LENGTH]}\n" for line in error_output.splitlines())
    if crash := _find_python_crash(text) or _find_node_crash(text):
        return crash
    if match := _RUNTIME_TRACES.search(text):
        return match[0]
    names = (number.name for number in _FATAL_SIGNALS if exit_code in (-number, _SHELL_SIGNAL_OFFSET + number))
    return next((f"fatal signal {name}" for name in names), None)


def find_function_crash(error: BaseException) -> str | None:
    """Return the line that describes the crash that `error` represents, or None if it was raised deliberately."""
    return _find_python_crash("".join(traceback.format_exception(error)))


def _find_python_crash(text: str) -> str | None:
    """Classify the last exception in `text` by its type and its innermost frame."""
    frames = [frame for frame in _PYTHON_FRAME.finditer(_PYTHON_GROUP_MARGIN.sub("", text)) if frame["error"]]
    if not frames:
        return None
    path, source, error = frames[-1].group("path", "source", "error")
    type_name = error.partition(":")[0].rpartition(".")[2]
    if _PYTHON_LIBRARY_PATH.search(path) or not source:  # the client itself may be an installed package
        is_crash = bool(_PYTHON_RUNTIME_ERROR.fullmatch(type_name))
    else:
        is_assertion_operand = source.lstrip().startswith("assert") and type_name != "AssertionError"
        is_crash = is_assertion_operand or not _PYTHON_RAISE.search(source)
    return error[:_MAX_LINE_LENGTH] if is_crash else None


def _find_node_crash(text: str) -> str | None:
    match = _NODE_ERROR.search(text)
    return match["error"] if match and "throw new" not in (match["source"] or "") else None
