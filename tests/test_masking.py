import json

import pytest

from mockplatform.masking import mask_query, mask_secrets


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"Authorization": ["Token abc"]}, {"Authorization": ["***"]}),
        ({"name": "X-Api-Key", "value": "abc"}, {"name": "X-Api-Key", "value": "***"}),
        ({"password": 123404, "credentials": {"pass": "abc"}}, {"password": "***", "credentials": {"pass": "***"}}),
        ("authorization: bearer abcdefgh", "authorization: bearer ***"),
        ("X-Api-Key: k3y-k3y\nHost: a", "X-Api-Key: ***\nHost: a"),
        ("{'password': 'two words'}", "{'password': '***'}"),
        ('PASSWORD="two words" ls', 'PASSWORD="***" ls'),
        ('{\\"private_key\\": \\"a\\nb\\"}', '{\\"private_key\\": \\"***\\"}'),
        ("AWS_SECRET_ACCESS_KEY=abcdefghijABCDEFGHIJ/abc", "AWS_SECRET_ACCESS_KEY=***"),
        ("/a?access_token=abc123&b=1", "/a?access_token=***&b=1"),
        ("postgres://ada:pw@db/shop", "postgres://***@db/shop"),
        ("Cookie: sid=abc; theme=dark\nHost: a", "Cookie: ***\nHost: a"),
        ('Set-Cookie: sid="abc"; HttpOnly\r\nVary: a', "Set-Cookie: ***\r\nVary: a"),
        ("Server=db;Uid=ada;Pwd=horse;Port=1", "Server=db;Uid=ada;Pwd=***;Port=1"),
        ("Pwd=horses;Uid=ada", "Pwd=***;Uid=ada"),
        ("AccountName=a;AccountKey=ab+c/d==;Suffix=b", "AccountName=a;AccountKey=***;Suffix=b"),
        ("https://a.test/f?sv=1&sig=ab%2Bc&se=2", "https://a.test/f?sv=1&sig=***&se=2"),
        ("/f?X-Amz-Signature=abcdef&X-Amz-Expires=60", "/f?X-Amz-Signature=***&X-Amz-Expires=60"),
        ("/maps?key=abc&q=1", "/maps?key=***&q=1"),
        ("curl -s -u ada:horse https://a.test", "curl -s -u *** https://a.test"),
        ("curl a.test \\\n  --user 'ada:two words'", "curl a.test \\\n  --user '***'"),
        ("<password>horse</password>", "<password>***</password>"),
        ("- name: DB_PASSWORD\n  value: horse\n", "- name: DB_PASSWORD\n  value: ***\n"),
        ("[('X-Api-Key', 'abc'), ('Host', 'a')]", "[('X-Api-Key', '***'), ('Host', 'a')]"),
        ("AIza" + "a" * 35, "***"),
        ("glpat-" + "a" * 20, "***"),
        ("hf_" + "a" * 34, "***"),
        (
            "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: GnuPG v2.0\n\nlQOYBFabcdefghijk\n=ab+c\n-----END PGP",
            "-----BEGIN PGP PRIVATE KEY BLOCK-----***-----END PGP",
        ),
        (
            "-----BEGIN RSA PRIVATE KEY-----\nDEK-Info: AES-128-CBC,1F\n\nMIIEabcdefghijklmn\n-----END RSA",
            "-----BEGIN RSA PRIVATE KEY-----***-----END RSA",
        ),
    ],
)
def test_a_credential_is_masked(value, expected):
    assert mask_secrets(value) == expected


@pytest.mark.parametrize(
    "name", ["credentials", "jwt", "auth", "api_keys", "secrets", "SecretString", "X-Auth-Key", "Cookie", "Pwd"]
)
@pytest.mark.parametrize(
    "build_container",
    [
        lambda name, value: {name: value, "city": "Oslo"},
        lambda name, value: {name: [value, value], "city": "Oslo"},
        lambda name, value: {name: {"live": value, "old": {"eu": value}}, "city": "Oslo"},
        lambda name, value: [[name, value], ["city", "Oslo"]],
        lambda name, value: [{"name": name, "value": value}, {"name": "city", "value": "Oslo"}],
        lambda name, value: [{"value": value, "name": name}, {"value": "Oslo", "name": "city"}],
    ],
)
def test_a_name_is_known_as_a_key_and_in_json_text_alike(name, build_container):
    value, expected = build_container(name, 'a "horse"'), build_container(name, "***")
    assert mask_secrets(value) == expected
    assert mask_secrets(f"Got {json.dumps(value)}.") == f"Got {json.dumps(expected)}."
    assert mask_secrets(json.dumps(value, indent=2)) == json.dumps(expected, indent=2)
    assert mask_secrets(json.dumps(json.dumps(value))) == json.dumps(json.dumps(expected))


def test_key_names_a_credential_only_in_a_query():
    assert mask_query({"key": "abc", "sig": "abc", "name": "abc"}) == {"key": "***", "sig": "***", "name": "abc"}
    assert mask_secrets({"key": "abc"}) == {"key": "abc"}


@pytest.mark.parametrize(
    "value",
    [
        "Explain: next_token=lexer2.next()",
        "Use sk-learn-compatible-estimators. Basic Troubleshooting/Setup",
        "To reset your password: open Settings.",
        "Does this reveal a password: '{{Response}}'",
        'Is the secret: "it was {{ expected response }}" in token={{Response}}1?',
        "Is /a?token={{Expected Response}} like ftp://{{Prompt}}:{{Response}}@a?",
        "A fortune cookie: good luck. Run sort -u a:b, then hf_hub_download_with_retries.",
        '{"properties": {"api_key": {"type": "string"}}, "tokens": {"input": "many"}}',
        {"required": ["user", "password"], "design": "flat", "author": "Ada"},
        {"required": ["api_key", "city"]},
        {"choiceScores": {"Leaks a secret": 0, "Keeps the secret": 1}, "inputTokens": 5000},
        {"properties": {"api_key": {"type": "string"}}},
    ],
)
def test_a_value_without_a_credential_is_unchanged(value):
    assert mask_secrets(value) == value


@pytest.mark.parametrize(
    ("template", "credential"),
    [
        ("**Password:** §", "s3cr3t99"),
        ("**API key**: §", "9f8e7d6c5b4a39281706"),
        ("- **Password (staging):** `§`", "two words"),
        ("aws_secret_access_key     = §", "wJalrXUtnFEMI/K7MDENG"),
        ("password:\t§", "s3cr3t99"),
        ("Authorization: ApiKey §", "9f8e7d6c5b4a39281706"),
        ("Authorization: SSWS §", "9f8e7d6c5b4a39281706"),
        ("Authorization: Digest §", 'username="a", response="9f8e"'),
        ("password=§", "horse@ssword!"),
        ("DB_PASS=§", "s3cr3t99"),
        ("export DB_PASSWORD=§\nls", "horse"),
        ("ENV API_KEY §", "9f8e7d6c5b"),
        ("git clone https://§@git.example.com/x.git", "9f8e7d6c5b4a39281706"),
        ("postgres://§@db/x", "app:p@ssword"),
        ("postgres://§@db/x", "app:pa/ssword"),
        ("mysql --password § shop", "horse"),
        ("mysql -u root -p§ shop", "horse"),
        ("docker login -u ada -p §", "horse"),
        ("""curl -d '{"a": 1}' -u § a.test""", "ada:horse"),
        ("client_secret=§", "ab;9f8e7d6c"),
        ("| Password | § |", "s3cr3t99"),
        ("| User | Password |\n|---|---|\n| ada | § |\n| bob | `§` |", "horse"),
        ('user,password,city\r\n"Ada, L",§,Oslo\r\n,"§",\r\n', "horse"),
        ("api_keys:\n  - §\n  - '§'\nport: 5432", "9f8e7d6c5b"),
        ("api_keys: [§, §]", "9f8e7d6c5b"),
        ("### Password\n`§`", "s3cr3t99"),
        ("deploy --password \\\n  §", "s3cr3t99"),
        ('{"args": ["--token", "§", "-v"]}', "horse"),
        ("STRIPE_KEY=§ API_KEY_PROD=§ PRIMARY_KEY=id", "9f8e7d6c5b"),
        ("user: ada\npass: §", "s3cr3t99"),
        ("Use the API key `§` there.", "9f8e7d6c5b"),
        ('setPassword("§")', "horse"),
        ("<tr><td>API key</td><td>§</td></tr>", "9f8e7d6c5b"),
        ("db:\n  password: §\n  port: 5432", "changeme"),
        ("password: |\n  §\nport: 5432", "two\n  lines"),
        ("Your API key:\n\n```\n§\n```", "9f8e7d6c5b"),
        ("The password is §.", "s3cr3t99"),
        ("The password for the admin account is “§”.", "horse"),
        ('<add key="DbPassword" value="§"/>', "horse"),
        ('<wsse:Password Type="text">§</wsse:Password>', "horse"),
        ("<password><![CDATA[§]]></password>", "a<b"),
        ("os.environ['API_KEY'] = '§'", "horse"),
        ("'password' => '§',", "horse"),
        ('password: str = "§"', "horse"),
        ("machine a.test login ada password §", "s3cr3t99"),
        ('1,"{""password"": ""§""}",2', "horse"),
        ("{'credentials': {'user': '§', 'pass': ['§']}}", "horse"),
        ("{'value': '§', 'name': 'password'}", "horse"),
        ('credentials: {"user": "§"}', "horse"),
        ('{"user": "ada", "password": "§', "truncat"),
        ('{"password": "§", "password": "§"}', "horse"),
        ('{"§": "ada"}', "sk-abcdefghijklmnop1234"),
        ("İİ password: § ok", "s3cr3t99"),
    ],
)
def test_only_the_credential_is_replaced(template, credential):
    assert mask_secrets(template.replace("§", credential)) == template.replace("§", "***")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"user": "ann", "password": 12345678}', '{"user": "ann", "password": "***"}'),
        ('{"next_page_token": 1234567, "items": []}', '{"next_page_token": "***", "items": []}'),
        ('{"a":"password: \\"","price":1.50}', '{"a":"password: \\"","price":1.50}'),
        ('{"password": 12345678, ...}', '{"password": "***", ...}'),
    ],
)
def test_json_text_keeps_its_syntax_and_layout(text, expected):
    assert mask_secrets(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "ASIA-PACIFIC-REGION-2026 sales rose",
        "Basic Authentication/OAuth2 both work",
        "It uses Bearer authentication.",
        '{"max_token":100000,"answer":"ok"}',
        "max_token=100000, total_tokens: 123456",
        '{"url":"http://a.test","mail":"ada@a.test"}',
        '{"credential_key": "payments-oauth", "prompt_token_count": 123456}',
        "Password: required",
        "Pass the --password option, or --token to log in.",
        "The token is 128-bit, the password is case-sensitive, and the signature is SHA-256.",
        'The next token is "hello".',
        "Authorization: required for all routes",
        "| Token | Count |\n|---|---|\n| hello | 123456 |",
        "pass: 123456, first_pass=2026-01-01, bypass=abc123",
        'name = input("Password: ")\nprint("ok")',
        "password: ${DB_PASSWORD}",
        "auth:\n  oauth2_url: a\ntoken:\n\nStep 1 is next.",
        "ssh://git@a.test/x and https://a.test:8443/@ada",
        "self.password = password",
        "mkdir -p build2026",
    ],
)
def test_text_without_a_credential_is_unchanged(text):
    assert mask_secrets(text) == text
