import asyncio

import pytest
from support import maze

import wayout
from wayout.lab.game.screen import Game
from wayout.lab.game.state import GameState


def screens(grid, *turns, size=(80, 12)):
    """Press each turn's keys in the real interface, and return the screen after each turn."""

    async def play():
        game, seen = Game(GameState(grid)), []
        async with game.run_test(size=size) as pilot:
            for keys in turns:
                await pilot.press(*keys.split())
                await pilot.pause()
                seen.append(
                    "\n".join(strip.text for strip in game.screen._compositor.render_strips())
                )
        return seen

    return asyncio.run(play())


def test_moves_undo_and_redo():
    seen = screens(maze("S3.#/...E"), "right s", "down", "u", "u u", "r", "down r")
    assert "Moves 2   Cost 4" in seen[0] and "Moves 2" in seen[1] and "Blocked" in seen[1]
    assert "Moves 1   Cost 3" in seen[2] and "Nothing to undo" in seen[3] and "@ 3" in seen[3]
    assert "Moves 1" in seen[4] and "Moves 2" in seen[5] and "Nothing to redo" in seen[5]


def test_the_same_keys_work_in_the_russian_layout():
    latin = ["d s", "u", "r a w", "h", "D U", "q"]
    keys = "\u0446\u0444\u044b\u0432\u0433\u043a\u0440\u0439\u0412\u0413"
    russian = [turn.translate(str.maketrans("wasdurhqDU", keys)) for turn in latin]
    seen = screens(maze("S3.#/...E"), *russian[:-1])
    assert seen == screens(maze("S3.#/...E"), *latin[:-1]) and "Moves 4" in seen[2]

    async def quits():
        game = Game(GameState(maze("S.E")))
        async with game.run_test() as pilot:
            await pilot.press(russian[-1])
            return game.return_code

    assert asyncio.run(quits()) == 0


def test_hints_and_the_verdict():
    seen = screens(maze("S3.#/...E"), "h", "s d d right", "a", "u u u u d d s d")
    assert "Hint: go down" in seen[0] and "* " in seen[0]
    assert "4 moves at cost 4: that is the optimum" in seen[1] and seen[2] == seen[1]
    assert "cost 6: 50% over the optimum, 4 in 4 moves" in seen[3]
    assert "No way leads" in screens(maze("S#E"), "h")[0]
    assert "optimum!" in screens(maze("S./.E", moves=8), "pagedown")[0]


@pytest.mark.slow
def test_a_large_maze_scrolls():
    grid = maze("S" + "." * 34 + "#/" + ("#" * 34 + ".#/") * 10 + "#" * 34 + ".E")
    before, after = screens(grid, "", "d " * 34 + "s " * 11, size=(40, 10))
    assert "@" in before and "E " not in before and "@ E" in after


def test_commands():
    player, history = wayout.Player(maze("S.#/..E")), wayout.CommandHistory()
    right = wayout.MoveCommand(player, "right")
    assert [history.execute(right), history.execute(right), history.undo(), history.undo()] == [
        True,
        False,
        True,
        False,
    ]
    assert not history.execute(wayout.MoveCommand(player, "up")) and history.redo()
    assert not history.execute(wayout.MoveCommand(player, "down-left"))
    assert (player.position, player.moves, player.cost) == ((0, 1), 1, 1)
    with pytest.raises(wayout.InputError, match="choose from up"):
        wayout.MoveCommand(player, "north")
