"""Random work on three machines, held to the promises. FLOPPY_TEST_SEEDS=0-200 runs the long version."""

import os

import pytest

from support.team import Team

SEEDS = range(*map(int, os.environ.get("FLOPPY_TEST_SEEDS", "0-3").split("-")))
STEPS = 60


@pytest.mark.parametrize("is_stored", [False, True], ids=["code", "store"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold(world, seed, is_stored):
    team = Team(world, seed, is_stored)
    try:
        for _ in range(STEPS):
            team.step()
        team.finish()
    finally:
        print("\n".join(team.log))
