"""A second pull request that is built on an open one."""

import pytest


@pytest.mark.parametrize(
    ("first", "second", "rules"),
    [
        (("forget", "vpn"), ("recover", "vpn"), ["stacked"]),
        (("remember", "Tests may hit production", "--name", "wrong"), ("forget", "wrong"), ["stacked"]),
        (
            ("update", "vpn", "Deploys need the VPN\nOr not"),
            ("update", "vpn", "Deploys need the VPN"),
            ["stacked"],
        ),
        (("update", "vpn", "Deploys need wireguard"), ("remember", "Builds use make"), []),
    ],
)
def test_taking_back_what_the_first_proposes_draws_a_warning(repo, first, second, rules):
    repo.floppy("remember", "Deploys need the VPN", "--name", "vpn")
    repo.floppy("wrap")
    repo.floppy(*first)
    repo.floppy("wrap", "--branch", "one")
    repo.floppy(*second)

    assert [x["rule"] for x in repo.floppy("wrap", "--branch", "two", "--json").json["findings"]] == rules
