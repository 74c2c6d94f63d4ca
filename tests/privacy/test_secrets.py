"""Every value here is generated at run time, so that no token is ever committed."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from git_floppy.base.errors import FloppyError
from git_floppy.privacy.secrets import find_secrets, refuse_secrets

ALPHANUMERIC = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def noise(length, alphabet=ALPHANUMERIC, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def key_block(label="RSA PRIVATE KEY", separator="\n", headers=(), seed=1):
    lines = [f"-----BEGIN {label}-----", *headers, noise(64), noise(64, seed=seed), f"-----END {label}-----"]
    return separator.join(lines)


GITHUB = "ghp_" + noise(36)
SECRETS = [
    ("GitHub token", "{}", GITHUB),
    ("GitHub token", "GITHUB_TOKEN={}", GITHUB),
    ("GitHub token", "令牌是{}。", "github_pat_" + noise(82)),
    ("GitLab token", "`{}`", "glpat-" + noise(20)),
    ("AWS access key", "id {}.", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
    ("Anthropic key", "{}", "sk-ant-api03-" + noise(90)),
    ("OpenAI key", "{}", "sk-proj-" + noise(60)),
    ("Google API key", "?key={}&x=1", "AIza" + noise(35)),
    ("Slack token", "{}", f"xoxb-{noise(12, string.digits)}-{noise(24)}"),
    ("Slack webhook", "https://hooks.slack.com/services/{}", f"T{noise(8)}/B{noise(8)}/{noise(24)}"),
    ("Stripe key", "{}", "sk_live_" + noise(24)),
    ("npm token", "{}", "npm_" + noise(36)),
    ("JSON web token", "{}", f"eyJ{noise(20)}.eyJ{noise(40)}.{noise(43)}"),
    ("private key", "{}", key_block()),
    ("private key", "{}", key_block("OPENSSH PRIVATE KEY", "\r\n> ")),
    ("private key", "{}", key_block("PGP PRIVATE KEY BLOCK", headers=["Version: 2", ""])),
    ("private key", '{{"private_key": "{}"}}', key_block("PRIVATE KEY", "\\n")),
    ("password in a URL", "postgres://app:{}@db.internal/shop", "hunter2"),
    ("password in a URL", "redis://:{}@[::1]", noise(12)),
    ("password in a URL", "postgres://app:{}@db.internal/shop", f"{noise(9)}/{noise(9, seed=2)}"),
    ("token in a URL", "git clone https://{}@git.example.com/a.git", noise(40, HEX)),
    ("token in a URL", "https://{}:x-oauth-basic@git.example.com", noise(32)),
    ("password in a command", "`mysql -u root -p{} shop`", noise(14)),
    ("password in a command", "sshpass -p '{}' ssh deploy@host", noise(14)),
    ("password in a command", "redis-cli -h cache -a {}", noise(20)),
    ("assigned to a name", "aws_secret_access_key = {}", noise(40, ALPHANUMERIC + "+/")),
    ("assigned to a name", '"apiKey": "{}",', noise(32, HEX)),
    ("assigned to a name", "export STRIPE_KEY='{}'", noise(24)),
    ("assigned to a name", "- **Password:** `{}`", "Xk9#mP2" + "$vL8@qR5!"),
    ("assigned to a name", "İİ The staging API key is {}.", noise(32)),
    ("assigned to a name", "| token | {} |", noise(32, HEX)),
    ("assigned to a name", 'curl -H "Authorization: Bearer {}"', noise(30)),
    ("assigned to a name", "deploy --token {} --yes", noise(30)),
]


@pytest.mark.parametrize(("kind", "line", "value"), SECRETS, ids=range(len(SECRETS)))
def test_a_finding_gives_place_and_kind_but_not_the_value(kind, line, value):
    (finding,) = find_secrets(f"# Title\n\n{line.format(value)}\nmore\n", "m/a.md")
    assert (finding.rule, finding.severity, finding.path, finding.line) == ("secret", "error", "m/a.md", 3)
    assert kind in finding.message
    assert value[-7:] not in repr(finding)


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "Tokens start with ghp_ or sk-ant-; the task-" + noise(40) + " job checks them",
        "sk-ant-your-key-goes-right-here-please",
        f"The file starts with `-----BEGIN {'RSA PRIVATE KEY'}-----` and must stay out of git.",
        key_block("PUBLIC KEY"),
        "ssh://git@example.com:22/a.git and https://example.com:8080/@scope and git@example.com:a/b",
        "postgres://user:password@host, https://u:${TOKEN}@host, https://u:<token>@host, https://u:***@host",
        "mysql -u root -p shop_production_2024, mysql -p$MYSQL_PASSWORD, docker login -p ${TOKEN}",
        f"https://build-agent-readonly@git.example.com and https://{noise(32, HEX)}@o1.ingest.sentry.io/2",
        "password: see the vault entry for staging",
        "secret: shop-db-tls-v2-prod",
        "token: claude-3-5-sonnet-20241022",
        'api_key = os.environ["SHOP_API_KEY"]',
        "token = settings.DEPLOYMENT_ACCESS_TOKEN",
        "private_key: ~/.ssh/id_ed25519_deploy",
        "secret: arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop",
        "token is validateOAuth2RefreshToken",
        f"fixed in commit {noise(40, HEX)}, cache key: {noise(32, HEX)}, PUBLIC_KEY={noise(32)}",
        "password: 请向管理员索取数据库的访问密码",
    ],
    ids=lambda text: text[:4],
)
def test_no_alarm_on_talk_about_secrets(text):
    assert find_secrets(text, "a.md") == []


def test_no_alarm_on_real_notes(shared):
    notes = list(shared.glob("corpora/**/*.md"))
    assert notes
    assert [finding for note in notes for finding in find_secrets(note.read_text(), note.name)] == []


@pytest.mark.parametrize(
    "marker", ["<!-- floppy:allow-secret -->", "# Floppy:Allow-Secret", "gitleaks:allow"]
)
def test_a_marker_allows_its_own_line_only(marker):
    assert [finding.line for finding in find_secrets(f"{GITHUB} {marker}\n{GITHUB}\n", "a.md")] == [2]


def test_the_subject_follows_the_value_and_not_the_place():
    def subject(text):
        return find_secrets(text, "a.md")[0].subject

    assert subject(GITHUB) == subject(f"\n\ntoken: {GITHUB}") != subject("ghp_" + noise(36, seed=2))
    assert subject(key_block()) == subject(key_block(separator="\n    ")) != subject(key_block(seed=2))


def test_refusal_carries_the_findings():
    refuse_secrets("A fact.", "a.md")
    with pytest.raises(FloppyError) as refusal:
        refuse_secrets(f"{GITHUB} and\n{key_block()}", "a.md")
    assert [finding.line for finding in refusal.value.findings] == [1, 2]


@pytest.mark.parametrize("alphabet", [ALPHANUMERIC, HEX, string.ascii_lowercase + string.digits])
def test_generated_values_are_nearly_always_caught(alphabet):
    caught = [find_secrets(f"api_key={noise(32, alphabet, seed)}", "a.md") for seed in range(300)]
    assert sum(map(bool, caught)) >= 297


@given(st.text(), st.text())
def test_a_token_is_found_in_any_surroundings(before, after):
    lines = [finding.line for finding in find_secrets(f"{before}\n{GITHUB}\n{after}", "a.md")]
    assert before.count("\n") + 2 in lines


@pytest.mark.parametrize(
    "piece",
    [
        "token=",
        "token=' ",
        "key ",
        "://a:",
        "a://a:b",
        "eyJ.eyJ",
        "-eyJa",
        "sk-",
        "sk-ant-",
        "-----BEGIN PRIVATE KEY",
    ],
)
def test_a_largest_note_of_near_misses_is_read_to_the_end(piece):
    # Anything quadratic would take hours here.
    text = piece * (2**20 // len(piece)) + f"\n@ .eyJ {GITHUB}"
    assert find_secrets(text, "a.md")[-1].line == 2
