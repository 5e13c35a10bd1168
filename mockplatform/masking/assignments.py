"""Finds named credentials in text: in assignments, in command options, and in table columns.

An assignment is a name, decoration, a separator, decoration, and a value. A quoted value is a credential. An unquoted
value is one if the syntax cannot be prose, or if the value is unlike a word. That is decided from a prefix of bounded
length, and the search resumes after a credential, so the time is linear in the length of the text.
"""

import re
from collections.abc import Iterator

from mockplatform.masking import names
from mockplatform.masking.shapes import Span

PREFIX_LENGTH = 200


def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


SPACE = r"(?:[^\S\r\n]|\\t|&nbsp;|\\\n|<br[ ]?/?>)"
NEWLINE = r"(?:\r?\n|(?:\\r)?\\n)"
QUOTE = r"""(?:\\{0,15}+["']|&quot;|[`“”‘’«»])"""
MARKUP = r"(?:(?<!\*)\*{1,2}+(?!\*)|\*{3}(?=\w)|_{1,2}+|~~|</?(?:b|i|em|strong|code|tt|span|pre)\b[^<>]{0,80}+>)"
"""Markdown and HTML emphasis. Three asterisks count only before a word, since they may be a masked value."""
PADDING = rf"(?:{SPACE}|{MARKUP})*+"
QUOTED_VALUE = compile_pattern(
    r"""
    (?: \"\"\"(?P<triple>[^"]++) | ""(?P<doubled>[^"\s,;)}\]][^"\n]*+)(?="")
      | (?P<escape>\\{0,15}+)" (?P<double> (?: (?P=escape)\\(?P=escape)["\\] | (?!(?P=escape)")[^"] )++ )
      | \\{0,15}+' (?P<single> (?:''|\\'(?=\w)|(?!\\++')[^'\n]\\*+)++ )
      | &quot; (?P<entity> (?:(?!&quot;).)++ )
      | [\u201c\u2018\u00ab] (?P<typographic> [^\u201d\u2019\u00bb\n]++ )
      | `{1,3}+ (?P<code> [^`\n]++ )
    )"""
)
_UNQUOTED_VALUE = compile_pattern(
    r"""(?: [^\s"'`\\&;<\[{|]++
          | ["'`|](?=\w) | \\(?![nrt"'\\]) | <(?!/|br\b) | [\[{](?!["\[{]) | \{(?=\{)
          | [&;](?!\s|$|amp;|quot;|[\w.-]{1,40}+(?:[ ]\w{1,20}+)?=(?![=\s]))
        )++"""
)
_TRAILING_PUNCTUATION = ".,:)]}*_~\u201d\u2019"

ORDINARY_VALUE = compile_pattern(
    r"""true|false|yes|no|none|null|nil|n/a|empty|unset|unknown|missing|hidden|optional|mandatory|(?:in)?valid|ok
    | (?:in)?correct|wrong|weak|strong|reset|(?:requir|expir|chang|updat|redact|hash|encrypt|accept|reject|provid)ed
    | str|string|text|int|integer|varchar|option|flag|argument|parameter|switch|and|or|to|is|in|on|if|for|with|the|an?
    | auth(?:entication|orization)|oauth[\d.]*+|sha-?\d++|base64|[hre]s256|ed25519|utf-?8|(?-i:TOKEN|PASSWORD)(?:\[.*)?
    | \d{1,4}-(?:bit|byte|char|character|digit|factor|minute|hour|day)s?
    | \$\{?(?-i:[A-Z_]++)\}? | \$\{\{.* | <[a-z_ -]++>? | [\W_]*+"""
)
_EXPRESSION = compile_pattern(r"[\w.]++(?:\(|\[$)|[\[{]")
_RANDOM_VALUE = compile_pattern(r".*\d|[\w+/=-]{20}|.*[@#$%^&*!?+;].*\w|[@#$%^&!]")
_SHORT_RANDOM_VALUE = compile_pattern(r"(?=.{4})(?=.*\d).*[a-z]")
_PROSE_VALUE = compile_pattern(r"[\d.,:/TZ%$+-]++$|\w++://|[a-z]++(?:[-_/][a-z]++)++$|(?:[a-z_]++\.)*[a-z_]++$|--")

_NAME_AND_SEPARATOR = re.compile(
    rf"""(?P<name>{names.NAME_STEM})
    (?![.,;][ ][a-z]++[ ])  # rejects the end of a clause early
    (?: (?P<label> {QUOTE}?,?(?:</(?:name|key)>)?(?:\s|\\n)*+(?:{QUOTE}?value{QUOTE}?[ ]?[:=]|<(?:value|string)>) )
      | (?P<element> {QUOTE}?(?:[ ][\w:-]{{1,40}}+="[^"<>]{{0,200}}+"){{0,8}}+>
                     (?=\s*+(?:<!\[cdata\[|[^<>\n]{{1,4000}}+\s*+</)) )
      | (?P<pair> {QUOTE},(?=\s*+{QUOTE}) )
      | (?:{QUOTE}|{MARKUP}|\*{{3}}|\]){{0,6}}+ (?:[ ]\([\w ,.-]{{1,40}}+\))? {PADDING}
        (?: (?P<operator> :[ ]?(?:str|string)[ ]?= | := | => | ={{1,3}}+ | :(?:\*{{3}}(?=[ ]))? | \uff1a | \?= )
          | (?P<prose> \| | </t[dh]>\s*+<td[^<>]{{0,80}}+> | </dt>\s*+<dd> | -> | [\u2192\u2013\u2014]
                     | -(?=[ ]) | (?=\r?\n) | \((?=["\x27])
                     | (?<=[ ])(?:for(?:[ ][\w@.-]{{1,40}}+){{1,3}}?(?::|[ ]is\b:?)
                                 |(?:(?:is|was|has[ ]been)(?:[ ](?:now|(?:re)?set[ ]to|changed[ ]to))?|to)\b:?) )
            (?![ ][a-z]{{1,19}}+[,.]?\s)  # a word, which is no credential in prose
          | (?<=\s)(?P<space>) )
    )""",
    re.VERBOSE,
)
"""Matches lower-case text, because a case-insensitive search is several times slower."""

_BEFORE_VALUE = compile_pattern(
    rf"""{PADDING}
    (?P<line_break> (?P<block>[|>][+-]?)? (?:{SPACE}*+{NEWLINE}){{1,2}}+ (?P<indent>{SPACE}*+)
                    (?:```\w*+{NEWLINE}{SPACE}*+|-[ ])? {PADDING} )?
    (?: (?:[bru]|\$)(?=["']) | !![a-z]++[ ] )?"""
)
_SCHEME = compile_pattern(
    rf"""(?: (?P<known>bearer|basic|token|api-?key|negotiate|ntlm) | [a-z][\w-]{{1,30}}+ ) {SPACE} {PADDING}"""
)
_QUERY_VALUE = compile_pattern(r"""[^\s&"'\\]++""")
_ELEMENT_VALUE = compile_pattern(r"\s*+(?:<!\[CDATA\[(?P<data>(?:(?!\]\]>).)++)|(?P<text>[^<\n]++))")
_COOKIES = compile_pattern(r"""(?=[^\s=]{1,200}=)(?:="[^\s"]*+"|`(?=\w)|[^\r\n"'\\`])++""")
_AUTH_PARAMETERS = compile_pattern(r"(?:digest|oauth|aws4-hmac-sha256)[ ](?=\w++=)((?:=\"[^\"\n]*+\"|[^\r\n\"'\\`])++)")
_COLLECTION = compile_pattern(r"[\[{](?:[^\[\]{}]++|[\[{][^\[\]{}]*+[\]}])*+")
_ITEM = compile_pattern(rf"(?:\b(?P<key>\w++){QUOTE}?[ ]?:|[\[,])\s*+{QUOTED_VALUE.pattern}(?={QUOTE}\s*+(?!:))")
_END_OF_PAIR = compile_pattern(rf"{QUOTE}\s*+[\])]")
_END_OF_LINE = compile_pattern(rf"[*_.]*+{SPACE}*+(?:{NEWLINE}|\Z|\#)")

# These match the text before a separator, and end with the name.
_IN_QUERY = compile_pattern(r"[?&][\w.-]*+(?:[ ]keys?)?\Z")
_IN_CONNECTION_STRING = compile_pattern(r";[\w.-]*+(?:[ ]keys?)?\Z")
_IN_OPTION = compile_pattern(r"(?<![\w-])--?[a-z][\w.-]*+(?<!-no-password)\Z")
_IN_VARIABLE = re.compile(r"(?<!\w)[A-Z][A-Z\d_]*+\Z")
_IN_LABEL = compile_pattern(rf"\b(?:name|key|type|id){QUOTE}?[:=>]\s?{QUOTE}?[\w.:-]*+\Z")
_IN_PAIR = compile_pattern(rf"(?:\(|[\[,]\s*+\[)\s*+{QUOTE}[\w-]*+\Z")
_AT_LINE_START = compile_pattern(r"(?:\A|\n)[\s*>-]*+[\w.-]*+\Z")
_LONG_RANDOM_VALUE = compile_pattern(r"(?![a-z]{1,40}+\d{4}\b|\w{8}-\w{4}-)(?=\S{0,40}\d)\S{7}")  # not a year or a UUID
_NEXT_ITEM = compile_pattern(r"\r?\n[ ]*+-[ ]++|,[ ]*+")
_CLOSING_QUOTE = compile_pattern(r"""["'`][\s),]""")
_VALUE_BEFORE_LABEL = compile_pattern(
    rf"""value{QUOTE}:[ ]?{QUOTED_VALUE.pattern}
    (?={QUOTE},\s*+{QUOTE}(?:name|key){QUOTE}:[ ]?{QUOTE}(?=(?P<name>[\w.-]{{1,80}}+)))"""
)

_COMMAND_OPTION = re.compile(r"-(?<=\s-)(?:(?P<user>u|-user|-proxy-user)[ =]?|(?P<password>p ?|a ))")
_PASSWORD_COMMANDS = {"p": r"mysql\w*+|mariadb|sshpass", "p ": r"sshpass|docker login|mongosh?", "a ": "redis-cli"}
_TABLE_HEADER = re.compile(
    r"""\n(?: (?P<markdown>[^\n|]*+\|.*+) \n[ |:]*+-[ :-]*+\|[ |:-]*+
            | [\w"][\w" -]{0,40}+ (?P<delimiter>[,\t]) (?:[\w"][\w" -]{0,40}+(?P=delimiter)?)++ )\r?(?=\n)""",
    re.VERBOSE,
)
"""It starts with the preceding newline, because a search for a literal is faster than one for `^`."""
_TABLE_ROW = re.compile(r"\n(.*+)")
_CELL_PADDING = ' \r*_`"'


def find_assigned_credentials(text: str, searchable: str, lower_case: str) -> Iterator[Span]:
    """Yield the spans of credentials in `text`.

    Names are found in `searchable`, a copy with some spans blanked, and in `lower_case`, which has the same indexes.
    """
    position = 0
    while assignment := _NAME_AND_SEPARATOR.search(lower_case, position):
        position = assignment.end("name")
        if assignment["space"] is not None and not _can_omit_separator(text, assignment):
            continue
        for start, end in _find_values(text, assignment):
            position = max(position, end)
            if not names.has_placeholder(text[start:end]):
                yield start, end
    yield from _find_command_arguments(text, searchable)
    yield from ((start - 1, end - 1) for start, end in _find_table_cells("\n" + searchable))
    if '"name' in lower_case or '"key' in lower_case or "'name" in lower_case or "'key" in lower_case:
        for match in _VALUE_BEFORE_LABEL.finditer(searchable):
            if names.is_credential_name(match["name"]):
                yield get_quoted_span(match)


def _can_omit_separator(text: str, assignment: re.Match[str]) -> bool:
    """Whether white space alone may assign: after an option or a variable, or before a value that is unlike a word."""
    start = assignment.start()
    is_option_or_variable = text[start - 1 : start] in ("-", "_")
    return is_option_or_variable or bool(_LONG_RANDOM_VALUE.match(text, assignment.end()))


def _find_values(text: str, assignment: re.Match[str]) -> list[Span]:
    """Return the spans of the credentials after a separator, if the name before it denotes a credential."""
    name_end, start = assignment.end("name"), assignment.end()
    context = text[max(0, name_end - 80) : name_end]  # the name and what precedes it
    operator = assignment["operator"]
    is_tight = operator == "=" and start == name_end + 1
    is_query = is_tight and bool(_IN_QUERY.search(context))
    if not names.is_credential_name(context) and not (is_query and context[-4:].lower() in ("?key", "&key")):
        is_ambiguous = operator and names.is_ambiguous_name(context)
        return find_value(text, _match_padding(text, start).end(), is_prose=True) if is_ambiguous else []
    if is_query and (value := _QUERY_VALUE.match(text, start)):
        return [value.span()]
    if assignment["element"] or (assignment["label"] or "").endswith(">"):
        value = _ELEMENT_VALUE.match(text, start)
        return [value.span(value.lastindex or 0)] if value else []
    if assignment["pair"]:
        return _find_pair_value(text, start) if _IN_PAIR.search(context) else []

    padding = _match_padding(text, start)
    start = padding.end()
    if _is_closing_quote(text, start) and text[start] not in text[name_end:start]:
        return []
    is_option = not assignment["prose"] and bool(_IN_OPTION.search(context))
    is_prose = not (operator or assignment["label"] or is_option)
    if padding["line_break"] and (assignment["space"] is not None or is_tight):
        return []
    if padding["block"] and padding["indent"]:
        block = re.compile(rf".*+(?:\n{re.escape(padding['indent'][:PREFIX_LENGTH])}.*+)*+").match(text, start)
        return [block.span()] if block else []
    if operator and (collection := _COLLECTION.match(text, start, start + 1)):
        return _find_items(text, collection.start()) or (_find_sequence(text, start + 1) if text[start] == "[" else [])
    if operator == ":" and assignment["name"] == "cookie" and (value := _COOKIES.match(text, start)):
        return [value.span()]
    if value := _AUTH_PARAMETERS.match(text, start):
        return [value.span(1)]

    is_password = names.is_password_name(context)
    if scheme := _SCHEME.match(text, start):
        if scheme["known"] and not is_prose:
            return find_value(text, scheme.end(), is_certain=len(read_prefix(text, scheme.end())) >= 4)
        is_header = assignment["name"] == "authorization" and operator
        if is_header and (spans := find_value(text, scheme.end(), is_prose=True)):
            return find_value(text, start, is_prose=True) + spans
    prefix = read_prefix(text, start)
    if prefix.replace(",", "").isdigit() and names.is_token_count_name(context):
        return []
    if is_prose or padding["line_break"]:
        if padding["line_break"] and not _is_whole_line(text, start, prefix):
            return []
        if padding["line_break"] and (spans := _find_sequence(text, start)):
            return spans
        is_weak_separator = assignment["space"] is not None or assignment["prose"] == "to"
        if not is_password or is_weak_separator or (padding["line_break"] and not operator):
            return find_value(text, start, is_prose=True)
        return find_value(text, start, is_prose=not (prefix.isdigit() or QUOTED_VALUE.match(text, start, start + 8)))
    if operator == "=" and not is_tight and prefix == assignment["name"]:
        return []  # as in `self.password = password`
    is_certain = bool(
        (is_option and not prefix.startswith("-"))
        or (assignment["label"] and _IN_LABEL.search(context))
        or (is_tight and (_IN_VARIABLE.search(context) or _IN_CONNECTION_STRING.search(context)))
        or (operator and len(prefix) >= 5 and text.startswith(";", start + len(prefix)))
        or (is_password and _AT_LINE_START.search(context) and _END_OF_LINE.match(text, start + len(prefix)))
    )
    if is_tight and text[assignment.end() : assignment.end() + 1].isspace():
        is_certain = False  # as in `TOKEN= make`, where the value is empty
    return find_value(text, start, is_certain=is_certain)


def _match_padding(text: str, start: int) -> re.Match[str]:
    padding = _BEFORE_VALUE.match(text, start)
    assert padding  # every part of the pattern is optional
    return padding


def _find_sequence(text: str, start: int) -> list[Span]:
    """Return the consecutive credentials of a YAML sequence whose first item is at `start`."""
    spans: list[Span] = []
    while item := find_value(text, start, is_prose=True):
        spans += item
        end = item[0][1]
        if not (separator := _NEXT_ITEM.match(text, end + text.startswith(("'", '"', "`"), end))):
            break
        start = separator.end()
    return spans


def _is_closing_quote(text: str, index: int) -> bool:
    """Whether a quote at `index` ends the string that contains the name, as in input("Password: ")."""
    if not _CLOSING_QUOTE.match(text, index):
        return False
    line = text[max(0, index - PREFIX_LENGTH) : index].rpartition("\n")[2]
    return line.count(text[index]) % 2 == 1


def _is_whole_line(text: str, start: int, prefix: str) -> bool:
    """Whether the line at `start` holds one value, and not another key or a sentence."""
    quoted = QUOTED_VALUE.match(text, start, start + PREFIX_LENGTH)
    if quoted:
        return not text.startswith(":", quoted.end() + 1)
    is_assignment = "=" in prefix.rstrip("=")
    return not is_assignment and (len(prefix) == PREFIX_LENGTH or bool(_END_OF_LINE.match(text, start + len(prefix))))


def _find_pair_value(text: str, start: int) -> list[Span]:
    """Return the second item of a pair such as ("Authorization", "x")."""
    while text[start].isspace():
        start += 1
    value = QUOTED_VALUE.match(text, start, start + 20 * PREFIX_LENGTH)
    return [get_quoted_span(value)] if value and _END_OF_PAIR.match(text, value.end()) else []


def _find_items(text: str, start: int) -> list[Span]:
    """Return the quoted items of the list or object at `start`, as in credentials: {'user': 'a', 'pass': 'b'}."""
    collection = _COLLECTION.match(text, start)
    assert collection  # the caller has matched the opening bracket
    items = _ITEM.finditer(text, start, collection.end())
    return [get_quoted_span(item) for item in items if item["key"] not in names.SCHEMA_KEYS]


def _find_command_arguments(text: str, searchable: str) -> Iterator[Span]:
    """Yield the arguments of options that take a credential only in some commands, such as `curl -u`."""
    position = 0
    while option := _COMMAND_OPTION.search(searchable, position):
        position = option.end()
        line = text[max(0, position - 520) : position].replace("\\\n", " ").rpartition("\n")[2]
        if option["user"]:
            argument = text[position : position + 200]
            is_credential = "curl" in line.lower() and re.match(r"\S*?:|['\"][^'\"]*?:", argument)
        else:
            is_credential = re.search(rf"(?:{_PASSWORD_COMMANDS[option['password']]}) [^|;&]*+\Z", line)
        for start, position in find_value(text, option.end(), is_certain=True) if is_credential else ():
            if not names.has_placeholder(text[start:position]):
                yield start, position


def _find_table_cells(text: str) -> Iterator[Span]:
    """Yield the credentials in the columns of Markdown, CSV and TSV tables whose heading is a credential name."""
    position = 0
    while header := _TABLE_HEADER.search(text, position):
        delimiter, position = header["delimiter"] or "|", header.end()
        headings = [heading.strip(_CELL_PADDING) for heading in (header["markdown"] or header[0][1:]).split(delimiter)]
        columns = {index: name for index, name in enumerate(headings) if names.is_credential_name(name)}
        while columns and (row := _TABLE_ROW.match(text, position)):
            cells = list(re.finditer(rf'(?:^|(?<=[{delimiter}]))((?:"[^"]*+"|[^{delimiter}])*+)', row[1]))
            if len(cells) < len(headings) or (header["delimiter"] and len(cells) > len(headings)):
                break
            position = row.end()
            for index, name in columns.items():
                value = cells[index][1].strip(_CELL_PADDING)
                if " " in value or ORDINARY_VALUE.fullmatch(value) or names.has_placeholder(value):
                    continue
                if names.is_password_name(name) or is_random(value[:PREFIX_LENGTH], is_prose=True):
                    start = row.start(1) + row[1].index(value, cells[index].start(1))
                    yield start, start + len(value)


def find_value(text: str, start: int, *, is_certain: bool = False, is_prose: bool = False) -> list[Span]:
    """Return the span of the value at `start`, if it is a credential.

    With `is_certain` a word counts as one. With `is_prose` a number, a URL or a quoted word does not.
    """
    if quoted := QUOTED_VALUE.match(text, start, start + PREFIX_LENGTH):
        content = text[slice(*get_quoted_span(quoted))]
        if (is_prose and (" " in content or not is_random(content, is_prose))) or (
            quoted["code"] and ORDINARY_VALUE.fullmatch(content)
        ):
            return []
        return [get_quoted_span(QUOTED_VALUE.match(text, start) or quoted)]
    prefix = read_prefix(text, start)
    if ORDINARY_VALUE.fullmatch(prefix) or _EXPRESSION.match(prefix) or not (is_certain or is_random(prefix, is_prose)):
        return []
    return [(start, start + len(_read_unquoted(text, start, len(text))))]


def is_random(value: str, is_prose: bool) -> bool:
    """Whether `value` is unlike a word."""
    if len(value) < 6:
        return not is_prose and bool(_SHORT_RANDOM_VALUE.match(value))
    if len(value) > PREFIX_LENGTH // 2 and value.isascii() and not is_prose:
        return True
    return bool(_RANDOM_VALUE.match(value)) and not (is_prose and _PROSE_VALUE.match(value))


def read_prefix(text: str, start: int) -> str:
    return _read_unquoted(text, start, start + PREFIX_LENGTH)


def _read_unquoted(text: str, start: int, limit: int) -> str:
    value = _UNQUOTED_VALUE.match(text, start, limit)
    return value[0].rstrip(_TRAILING_PUNCTUATION) if value else ""


def get_quoted_span(match: re.Match[str]) -> Span:
    groups = ("double", "single", "code", "triple", "doubled", "entity", "typographic")
    return next(match.span(group) for group in groups if match[group])
