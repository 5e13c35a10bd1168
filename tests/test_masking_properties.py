"""Seeded properties of masking."""

import json
import random
import string

import pytest

from mockplatform.masking import mask_secrets

NAMES = ["password", "Password", "API key", "api_key", "DB_PASS", "client_secret", "X-Auth-Token", "accessToken"]
DECORATIONS = ["§", "**§**", "*§*", "__§__", "`§`", '"§"', "'§'", "<b>§</b>", "**`§`**", "“§”", "<code>§</code>"]
SEPARATORS = [":", "=", ":=", "=>", "|", " is ", "->", "\uff1a"]
SPACES = ["", " ", "      ", "\t", "\xa0"]
CONTEXTS = ["§", "- §\n- next", "Use this. § Then log in.", "| § |", "(§)", "> §.", "a\r\n§\r\nb"]
FRAGMENTS = [
    *NAMES,
    *SEPARATORS,
    *SPACES,
    *"\"'\\\n{}[],;&@`<>",
    "abc123",
    "://",
    "Bearer ",
    "curl -u a:",
    "Cookie: a=",
]


def generate_assignment(generator):
    """Return text with a credential, and the credential's two alphanumeric parts."""
    choose = generator.choice
    parts = ["".join(generator.choices(string.ascii_letters, k=6)) + choose(string.digits) for _ in range(2)]
    credential = choose(["", *"@;&!#$%/+-_.,:*"]).join(parts)
    name, separator = choose(NAMES), choose(SPACES) + choose(SEPARATORS)
    if generator.random() < 0.3:
        label = choose(["**§**", "__§__", "<b>§</b>"]).replace("§", name + separator)
    else:
        label = choose(DECORATIONS).replace("§", name) + separator
    return choose(CONTEXTS).replace("§", label + choose(SPACES) + choose(DECORATIONS).replace("§", credential)), parts


def generate_json(generator, depth=0):
    def generate_text():
        return "".join(generator.choices(FRAGMENTS, k=generator.randrange(8)))

    match generator.randrange(0 if depth else 3, 5 if depth < 3 else 3):
        case 0:
            return generator.choice([None, True, 7, 12345678, -1.5e20])
        case 1:
            return generate_text()
        case 2:
            return generate_assignment(generator)[0]
        case 3:
            return [generate_json(generator, depth + 1) for _ in range(generator.randrange(4))]
    other_key = generate_text().replace("://", "").replace("Bearer", "")  # a key with a credential's shape is masked
    keys = generator.choices([*NAMES, "name", "value", other_key], k=3)
    return {key: generate_json(generator, depth + 1) for key in keys}


def get_structure(value):
    if isinstance(value, dict):
        return [(key, get_structure(item)) for key, item in value.items()]
    return [get_structure(item) for item in value] if isinstance(value, list) else None


@pytest.mark.parametrize(
    "encode",
    [str, json.dumps, lambda text: f"Got {json.dumps({'a': json.dumps([text])})}."],
    ids=["text", "JSON string", "nested JSON"],
)
def test_a_planted_credential_is_removed_under_any_decoration_and_separator(encode):
    generator = random.Random(1)
    for _ in range(3000):
        text, parts = generate_assignment(generator)
        result = mask_secrets(encode(text))
        assert [part for part in parts if part in result] == [], text


@pytest.mark.parametrize(
    ("encode", "decode"),
    [
        (str, str),
        (lambda text: f'A 5" token: see\n```json\n{text}\n```', lambda text: text.partition("json\n")[2][:-4]),
        (json.dumps, json.loads),
        (lambda text: json.dumps({"body": text}), lambda text: json.loads(text)["body"]),
    ],
    ids=["alone", "in text", "as a JSON string", "in a JSON member"],
)
def test_valid_json_stays_valid_with_the_same_keys(encode, decode):
    generator = random.Random(2)
    for _ in range(500):
        value = generate_json(generator)
        text = json.dumps(value, indent=generator.choice([None, 2]), ensure_ascii=generator.random() < 0.5)
        assert get_structure(json.loads(decode(mask_secrets(encode(text))))) == get_structure(value), text


def test_masking_an_assignment_twice_equals_masking_it_once():
    generator = random.Random(3)
    for _ in range(3000):
        once = mask_secrets(generate_assignment(generator)[0])
        assert mask_secrets(once) == once
