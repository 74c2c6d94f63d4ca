"""Finding credentials in text. A finding gives the place and the kind, never the value."""

import re
from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding

ALLOW_MARKER = "floppy:allow-secret"
# A line that a team has already cleared for gitleaks or detect-secrets needs no second marker.
_MARKERS = (ALLOW_MARKER, "gitleaks:allow", "pragma: allowlist secret")
_HINT = (
    f"remove the value and say where it is kept; if it is no secret, put <!-- {ALLOW_MARKER} --> on that line"
)

# Kind, prefixes, and what follows the prefix. A pattern is compiled only once its prefix is seen.
_TOKENS = (
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("github_pat_",), r"\w{40,}"),
    ("a GitLab token", ("glpat-", "gldt-", "glrt-", "glptt-"), r"[\w-]{20,}"),
    ("an AWS access key", ("AKIA", "ASIA"), r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("an Anthropic key", ("sk-ant-",), r"[\w-]{24,}"),
    ("an OpenAI key", ("sk-proj-", "sk-svcacct-", "sk-admin-"), r"[\w-]{24,}"),
    ("an OpenRouter key", ("sk-or-v1-",), r"[0-9a-f]{32,}"),
    ("an API key", ("sk-",), r"[A-Za-z0-9]{32,}"),
    ("a Groq key", ("gsk_",), r"[A-Za-z0-9]{40,}"),
    ("an xAI key", ("xai-",), r"[A-Za-z0-9]{60,}"),
    ("a Hugging Face token", ("hf_",), r"[A-Za-z0-9]{34,}"),
    ("a Google API key", ("AIza",), r"[\w-]{35}"),
    ("a Google OAuth secret", ("GOCSPX-", "ya29."), r"[\w-]{24,}"),
    ("a Slack token", ("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"), r"\d[\w-]{12,}"),
    ("a Slack webhook", ("hooks.slack.com/services/",), r"\w{6,16}/\w{6,16}/\w{20,}"),
    ("a Discord webhook", ("discord.com/api/webhooks/",), r"\d{6,24}/[\w-]{40,}"),
    ("a Stripe key", ("sk_live_", "rk_live_", "sk_test_", "whsec_"), r"[A-Za-z0-9]{20,}"),
    ("a SendGrid key", ("SG.",), r"[\w-]{22}\.[\w-]{43}"),
    ("a Shopify token", ("shpat_", "shpss_"), r"[0-9a-fA-F]{32}"),
    ("an npm token", ("npm_",), r"[A-Za-z0-9]{36}"),
    ("a PyPI token", ("pypi-AgE",), r"[\w-]{40,}"),
    ("a Docker Hub token", ("dckr_pat_",), r"[\w-]{24,}"),
    ("a DigitalOcean token", ("dop_v1_",), r"[0-9a-f]{64}"),
    ("a Linear key", ("lin_api_",), r"[A-Za-z0-9]{40}"),
    ("an Atlassian token", ("ATATT3",), r"[\w=-]{60,}"),
    ("a Vault token", ("hvs.",), r"[\w-]{24,}"),
    ("a private key", ("AGE-SECRET-KEY-1",), r"[A-Z0-9]{58}"),
)
_JSON_WEB_TOKEN = r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}"
_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
# The body may be quoted, indented, on one line with `\n` escapes, or behind headers such as Proc-Type.
_KEY_BODY = r"(?:[\s>\"',]|\\[rn]|[\w-]{1,20}: [^\n\\]{1,80}+){0,80}+([A-Za-z0-9+/]{16,}+)"
# One with a slash, as base64 has, must not be a port and a path.
_URL_PASSWORD = r"://[^\s/:@]*+:([^\s/@]++|(?!\d++/)[\w+/=-]++)@(?=[\w\[])"
_URL_TOKEN = r"https?://([^\s/:@]++)(?::|:x-oauth-basic)?@(?=[\w\[])"
# Programs that take a password as an option of one letter.
_PASSWORD_OPTION = (
    r"\b(?:(?:mysql|mariadb)[\w-]*+ [^\n|;&]{0,200}?(?<= )-p"
    r"|(?:sshpass|docker login|podman login|mongosh|mongodump) [^\n|;&]{0,200}?(?<= )-p ?"
    r"|redis-cli [^\n|;&]{0,200}?(?<= )-a )"
)
_CREDENTIAL_NAME = (
    r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth(?:orization)?|key)"
    r"(?:[_-](?:value|base|prod|production|staging|dev|test|live|\d{1,3}))?"
    r"(?: (?:for|of) (?:[\w.-]++ ){0,3}?[\w.-]++| \([^()\n]{1,30}+\))?"
    r"[\"'`*\]]{0,3}[ \t]{0,40}(?::=|=>|[:=|]|(?<= )is(?: now)?(?= ))[* \t]{0,40}(?:(?:bearer|basic|token) )?"
    r"|bearer |--(?:password|token|secret|api-key) |password[ >]| -u [\w.-]++:"
)
_KEY_QUALIFIER = (
    r"(?:api|access|secret|private|auth|account|signing|encryption|master|license|service|app|client"
    r"|admin|deploy|subscription)[ _.-]?$"
)
_VALUE = r"""(["'`])([^\s"'`]++)\1|["'`]?([^\s"'`,;&|]++)"""
_STAND_IN = (
    r"(?i)^[$%<\[{(*]|[<{]\w|\$[({]|\.\.\.|…|xxxx|\*\*\*|example|placeholder|redacted|change.?me|your[_-]"
)
_STAND_IN_PASSWORDS = frozenset(
    ("pass", "passwd", "password", "pw", "pwd", "secret", "token", "pat", "key", "x-oauth-basic")
)


class _Hit(NamedTuple):
    start: int
    end: int
    kind: str


def find_secrets(text: str, typed_path: str) -> list[Finding]:
    """The credentials in `text`, in order. A finding's `subject` identifies its value; never print it."""
    hits = [*_provider_tokens(text), *_private_keys(text), *_url_passwords(text), *_assigned_values(text)]
    hits += _password_options(text)
    if not hits:
        return []
    import hashlib

    allowed = {
        number
        for number, line in enumerate(text.lower().split("\n"), start=1)
        if any(marker in line for marker in _MARKERS)
    }
    findings = []
    line, counted, covered = 1, 0, 0
    # The sort is stable, so of two rules that see one value, the more specific names it.
    for hit in sorted(hits, key=lambda hit: hit.start):
        line += text.count("\n", counted, hit.start)
        counted = hit.start
        if hit.start >= covered and line not in allowed:
            # Without white space, so that indenting a key block does not make it a new secret.
            value = "".join(text[hit.start : hit.end].split()).encode(errors="replace")
            subject = hashlib.sha256(value).hexdigest()[:16]
            findings.append(
                Finding("secret", ERROR, typed_path, f"this looks like {hit.kind}", _HINT, line, subject)
            )
        covered = max(covered, hit.end)
    return findings


def refuse_secrets(text: str, typed_path: str) -> None:
    if findings := find_secrets(text, typed_path):
        raise FloppyError(f"{typed_path} was not written, because it would hold a secret", findings=findings)


def _provider_tokens(text: str) -> Iterator[_Hit]:
    for kind, prefixes, rest in _TOKENS:
        for prefix in prefixes:
            if prefix in text:
                start = re.escape(prefix)
                for match in re.finditer(f"{start}(?<![A-Za-z0-9]{start})({rest})", text, re.ASCII):
                    if not _is_filler(match[1]):
                        yield _Hit(*match.span(), kind)
    if ".eyJ" in text:
        for match in re.finditer(_JSON_WEB_TOKEN, text, re.ASCII):
            yield _Hit(*match.span(), "a JSON web token")


def _is_filler(body: str) -> bool:
    """Whether the part after a provider's prefix is `xxxx` or words, as in documentation."""
    return "xxxxxxxx" in body.lower() or bool(re.fullmatch(r"[a-z]{1,12}+(?:[_-][a-z]{1,12}+){2,}+", body))


def _private_keys(text: str) -> Iterator[_Hit]:
    if "PRIVATE KEY" in text:
        for header in re.finditer(_KEY_HEADER, text):
            body = re.compile(_KEY_BODY).match(text, header.end())
            # A header in a sentence, with no key behind it, is talk about keys.
            if body or re.compile(r"[ \t\r]*+\n[ \t>]*+[A-Za-z0-9+/=]++\s").match(text, header.end()):
                # Keys of one type begin alike, so the first line alone would not tell two apart.
                footer = text.find("-----", header.end(), header.end() + 16384)
                yield _Hit(header.start(), max(footer, (body or header).end()), "a private key")


def _url_passwords(text: str) -> Iterator[_Hit]:
    if "@" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            password = match[1]
            is_variable = re.fullmatch(r"[A-Z_]*(?:PASS|PASSWORD|TOKEN|SECRET|KEY)", password)
            if not (password.lower() in _STAND_IN_PASSWORDS or is_variable or re.search(_STAND_IN, password)):
                yield _Hit(*match.span(1), "a password in a URL")
        for match in re.finditer(_URL_TOKEN, text):
            # Sentry's address has a key that is meant to be public.
            is_public = re.compile(r"[\w.]*sentry").match(text, match.end())
            if _looks_random(match[1], shortest=16) and not is_public:
                yield _Hit(*match.span(1), "a token in a URL")


def _password_options(text: str) -> Iterator[_Hit]:
    for option in re.finditer(_PASSWORD_OPTION, text) if " -p" in text or " -a " in text else ():
        if hit := _random_value(text, option.end(), 10, "a password in a command"):
            yield hit


def _random_value(text: str, at: int, shortest: int, kind: str) -> _Hit | None:
    if not (match := re.compile(_VALUE).match(text, at)):
        return None
    group = 2 if match[2] else 3
    start, value = match.start(group), match[group].rstrip(".)]}*")
    return _Hit(start, start + len(value), kind) if _looks_random(value, shortest) else None


def _assigned_values(text: str) -> Iterator[_Hit]:
    # One ASCII character for each of the text's, so that offsets agree; a case-blind pattern is slower.
    folded = text.encode("ascii", "replace").decode().lower()
    cues = ("key", "token", "pass", "secret", "auth", "cred", "pwd", "bearer", " -u ")
    if not any(cue in folded for cue in cues):
        return
    examined = 0
    for name in re.finditer(_CREDENTIAL_NAME, folded):
        if name.start() < examined or not _names_a_credential(text, name):
            continue
        if match := re.compile(_VALUE).match(text, name.end()):
            examined = match.end()
            shortest = 10 if name[0].startswith(("pass", "pwd", "--pass")) else 16
            if hit := _random_value(text, name.end(), shortest, "a credential assigned to a name"):
                yield hit


def _names_a_credential(text: str, name: re.Match[str]) -> bool:
    """Most keys are not secret: `key` counts after a word such as `api`, or as in `STRIPE_KEY`."""
    before = text[max(0, name.start() - 16) : name.start()]
    if not name[0].startswith("key"):
        return True
    if text.startswith("KEY", name.start()) and before.endswith("_"):
        return not re.search(r"(?:PUBLIC|PUB|PUBLISHABLE|CACHE|PRIMARY|SORT|PARTITION|PROJECT)_$", before)
    return bool(re.search(_KEY_QUALIFIER, before.lower()))


def _looks_random(value: str, shortest: int) -> bool:
    """Whether a value is generated, rather than words, a path, a date, code or a stand-in."""
    if len(value) < shortest or not value.isascii() or re.search(_STAND_IN, value):
        return False
    if re.match(r"\w+://|arn:|[~.]*/[a-z.]+/|[A-Za-z_.]+[(\[]|\d{4}-\d\d-\d\d", value):
        return False
    value = value[:256]
    if _entropy(value) < (3.0 if len(value) >= 16 else 2.8):
        return False
    if re.fullmatch(r"[0-9a-fA-F-]{16,}", value):
        return not value.isdigit()
    # A name such as db-tls-v2 is all short parts; a generated value has a long one.
    parts = [part for part in re.split(r"[-_./:=]", value) if len(part) >= 8 and not part.isdigit()]
    # Words are long runs of letters; generated text keeps changing between cases and digits.
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", " ".join(parts))
    weight = sum(map(len, runs))
    if weight < 8:
        return False
    inner_numbers = len(re.findall(r"(?<=[A-Za-z])\d+(?=[A-Za-z])", " ".join(parts)))
    return inner_numbers >= 3 or sum(len(run) for run in runs if _is_word(run)) < 0.6 * weight


def _is_word(run: str) -> bool:
    """Whether a run of letters could be spoken."""
    return 3 <= len(run) <= 14 and run.isalpha() and not re.search(r"(?i)^[^aeiouy]+$|[^aeiouy]{5}", run)


def _entropy(value: str) -> float:
    """Shannon entropy, in bits a character."""
    shares = (value.count(character) / len(value) for character in set(value))
    return -sum(share * log2(share) for share in shares)


def secrets_in_file(content: bytes, typed_path: str = "") -> list[Finding]:
    """In whatever can be read of a file of any kind; without its NULs, UTF-16 shows a token too."""
    return find_secrets(
        content.replace(b"\0", b"").decode("utf-8-sig", "replace").replace("\r\n", "\n"), typed_path
    )


def holds_a_secret(*contents: bytes | None) -> bool:
    """Whether showing any of these files could print a secret."""
    return any(secrets_in_file(content) for content in contents if content)
