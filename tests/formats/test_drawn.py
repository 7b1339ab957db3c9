"""Characters, numbers and thin walls. In the cases, "/" ends a line."""

import io
import pickle

import numpy as np
import pytest
from samples import PYAMAZE, THIN, npy, sketch
from support import maze

import wayout

ROOM = "#####/#S.E#/#####"
TITLE = "\u041b\u0430\u0431\u0438\u0440\u0438\u043d\u0442 1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"{w * 5}/{w}s e{w}/{w * 5}", ROOM) for w in "#%*X\u2588W@"),
        *((f"#####/#{ends[0]}-{ends[1]}#/#####", ROOM) for ends in ("SG", "sf", "AB", "ab", "P.")),
        ("# # # # # /# S . E #/# # # # #", ROOM),
        ("# # # # #/# S   E #/# # # # #", ROOM),
        ("#,#,#,#,#/#,S,,E,#/#,#,#,#,#", ROOM),
        *(
            (f"{above}/#####/#S E#/#####", ROOM)
            for above in (
                "3 5",
                "5x3",
                "3/5",
                "Maze",
                "Maze one:/",
                "# a comment",
                "; x",
                "rows=3 cols=5",
                TITLE,
            )
        ),
        ("#####/#S E#/# note that this is easy/#####/made by hand", ROOM),
        *(
            (f"{above}/#####/#S E#/#####", ROOM)
            for above in ("Level 1/-----", "Maze/====", "###/# Level one/###/", "12345", "1")
        ),
        ('maze = """/#####/#S E#/#####/"""', ROOM),
        ('"#####",/"#S E#",/"#####",', ROOM),
        ("\t#####/\t#S E#/\t#####/0 0", ROOM),
        ("#####\r\r/#S E#\r\r/#####\r\r/", ROOM),
        ("sep=;/1;1;1;1;1/1;S;0;E;1/1;1;1;1;1", ROOM),
        ("A,B,C,D,E/1,1,1,1,1/1,S,0,E,1/1,1,1,1,1", ROOM),
        (",,1,1,1,1,1/,,1,S,,E,1/,,1,1,1,1,1", ROOM),
        ("[1 1 1 1 1; 1 2 0 3 1; 1 1 1 1 1]", ROOM),
        ("start: 1 1/end: 1 3/# ###/#   #/### #", "#.###/#S.E#/###.#"),
        ('{"m": [[1,1,1,1,1],[1,0,0,0,1],[1,1,1,1,1]], "start": [1, 1], "end": [1, 3]}', ROOM),
        ("#   # # #/#       #/# # #   #", "#S###/#...#/###E#"),
        (" S E/# # #/#   #/#####", "#S#E#/#.#.#/#...#/#####"),
        ("1,1,1,1,1/1,S,0,E,1/1,1,1,1,1/,,,,", ROOM),
        ("X,,,S/,,,/X,,,E", "#..S/..../#..E"),
        ("S   E", "S...E"),
        ("E.S.E", "E.S.E"),
        ("## ##/#   #/### #", "##S##/#...#/###E#"),
        ("  ####/  #   /     #/  ####", "######/###..E/##S..#/######"),
        ("######/#S29E#/######", "######/#S29E#/######"),
        ("#####/#S0E#/#####", ROOM),
        *(
            (sep.join("11111") + "/" + sep.join("1S0E1") + "/" + sep.join("11111"), ROOM)
            for sep in ("", " ", ",", ", ", ";", "\t", "  ")
        ),
        ("00000/02130/00000", ROOM),
        ("1.0,1.0,1.0,1.0,1.0,/1.0,2.0,0.0,3.0,1.0,/1.0,1.0,1.0,1.0,1.0,", ROOM),
        (",0,1,2,3,4/0,1,1,1,1,1/1,1,S,0,E,1/2,1,1,1,1,1", ROOM),
        ("maze = [/  [1,1,1,1,1],  # top/  [1,'S',0,'E',1],/  [1,1,1,1,1],/]/start = (1, 1)", ROOM),
        ('{"grid": [[1,1,1,1,1],[1,2,0,3,1],[1,1,1,1,1]], "size": [3, 5]}', ROOM),
        ("[[1 1 1 1 1]/ [1 2 0 3 1]/ [1 1 1 1 1]]", ROOM),
        ("[1,1,1,1,1]/[1,2,0,3,1]/[1,1,1,1,1]", ROOM),
        ("int m[3][5] = {{1,1,1,1,1},{1,2,0,3,1},{1,1,1,1,1}};", ROOM),
        ('["#####",/"#S E#",/"#####"]', ROOM),
        ("[[True,True,True],[True,False,True],[True,True,True]]", "###/#.#/###"),
        ("5 3/1 1/3 1/1 1 1 1 1/1 0 0 0 1/1 1 1 1 1", ROOM),
        ("123/456", ".23/456"),
        ("12,3/4,5", "123/45"),
        ("1,5;2/0,5;inf", "1.52/0.5#"),
        ("1,5 2,5/3,5 4,5", "1.52.5/3.54.5"),
        ('"1,5",2/3,"4,5"', "1.52/34.5"),
        ("2 3/7 8 9/4 5 6", "789/456"),
    ],
)
def test_readings(text, expected):
    assert sketch(maze(text)) == expected


def test_a_frame_with_no_bottom_is_a_warning():
    with pytest.warns(UserWarning, match="cut off"):
        maze("#######/#S..#.#/#.#...#/#...#E#")


def test_a_windows_1251_title():
    assert (
        sketch(wayout.load(io.BytesIO(f"{TITLE}\r\n#####\r\n#S E#\r\n#####".encode("cp1251"))))
        == ROOM
    )


@pytest.mark.parametrize(
    ("text", "asks", "options", "expected"),
    [
        ("010/000", "--wall 1 or --wall 0", {"wall": "1"}, ".#./..."),
        ("010/000", "--wall", {"floor": 1}, "#.#/###"),
        ("201/013", "--wall", {"wall": 0}, "S#./#.E"),
        ("00000/00100/00000/01000/00000", "--wall", {"wall": 1}, "...../..#../...../.#.../....."),
        ("**X/*X*", "--wall", {"wall": "X"}, "..#/.#."),
        ("**X/*X*", "--floor", {"floor": "*"}, "..#/.#."),
        ("#S X#", "--goal-symbol", {"goal_symbol": "X"}, "#S.E#"),
        ("S~^E", "--legend", {"legend": {"~": 5, "^": np.inf}}, "S5#E"),
        ("#o.$#", "--start-symbol", {"start_symbol": "o", "goal_symbol": "$"}, "#S.E#"),
        ("SFFH/FHFG", "--wall", {"wall": "H", "floor": "F"}, "S..#/.#.E"),
        ("5 0 7/4 4 4", "--wall 0", {"wall": "0"}, "5#7/444"),
        ("5 0 7/4 4 4", "--zero free", {"zero": "free"}, "507/444"),
        ("5 0 7/4 4 4", "--floor 0", {"floor": "0"}, "5.7/444"),
        ("1 0 -1/-1 0 2", "--wall -1", {"wall": "-1"}, "S.#/#.E"),
        ("4 4/1 2/2 1/####/#..#/#..#/####", "--header", {"header": "xy"}, "####/#.E#/#S.#/####"),
        ("4 4/1 2/2 1/####/#..#/#..#/####", "--header", {"header": "rc"}, "####/#.S#/#E.#/####"),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, asks, options, expected):
    with pytest.raises(wayout.InputError, match=asks):
        maze(text)
    assert sketch(maze(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("9 5/#####/#S E#/#####", "line 4: the maze is 3x5"),
        ("1,2,3/4,5,6/7,8", "line 3: this row has 2"),
        ("1,2,3/4,,6/7,8,9", "line 2: an empty cell in column 2"),
        ("1,2,3/4,5,6/7,8,nine", "line 3"),
        ("1,wall,3/4,5,6/7,8,9", "line 1: unknown value 'wall'"),
        ("start,2,3/4,5,6/7,8,9", "line 1: unknown value 'start'"),
        ("1,about 2,3/4,5,6/7,8,9", "line 1: unknown value 'about 2'"),
        ("1,2,3/4,5,6/7,8,9/1,,3", "line 4: an empty cell"),
        ("' '", "line 1: unknown character"),
        ("Sabc/.#../...E", "line 1: unknown character"),
        (THIN.replace("|        |", "|       |"), "line 4: .*out of line"),
        ("[[1, 2],/ [3, 4", "line 2: a bracket"),
        (THIN[:-12], "line 4: .*cut off"),
        (THIN[:-7], "line 5: .*cut off"),
        (THIN.replace("E", "?"), "line 2: unknown character '\\?'"),
        (PYAMAZE[:-5], "line 5"),
        (PYAMAZE[:-17], "line 4: .*each of 2x2"),
        (PYAMAZE.replace("0,1,1,0", "0,0,1,0"), "line 3: .*disagree"),
    ],
)
def test_damage(text, words):
    with pytest.raises(wayout.InputError, match=words):
        maze(text)


@pytest.mark.parametrize(
    "text",
    [
        THIN,
        "A title/3 2/" + "".join(f"   {line}/" for line in THIN.splitlines()),
        "+-+-+-+/|s  |g|/+-+ + +/|     |/+-+-+-+",
        "o---o---o---o/| S     | G |/o---o   o   o/|           |/o---o---o---o",
        "+--+--+  +/      |  |/+--+  +  +/|        |/+--------+",
        "+---+---+---+/| S     | E |/|       |   |/+---+   +   +/"
        "|           |/|           |/+---+---+---+",
        THIN.translate(str.maketrans("+-|", "\u253c\u2500\u2502")),
        " S     E/+  +--+  +/|     |  |/+--+  +  +/|        |/+--+--+--+",
        "  +--+--+--+/S       |    E/  +--+  +  +/  |        |/  +--+--+--+",
        f"Title/-----/{THIN}",
        " _ _ _/ _  |  /|_ _ _|",
    ],
)
def test_thin_walls(text):
    grid = maze(text)
    result = wayout.solve(grid)
    assert (
        grid.shape == (2, 3) and {grid.start, *grid.goals} == {(0, 0), (0, 2)} and result.steps == 4
    )
    assert wayout.solve(pickle.loads(pickle.dumps(grid))) == result


def test_thin_walls_and_diagonals():
    steps = [
        wayout.solve(maze(THIN, moves=8, corners=rule)).steps
        for rule in ("never", "cut", "squeeze")
    ]
    assert steps == [4, 2, 2]
    assert not wayout.solve(maze("+-+-+/|S| |/+ + +/| |E|/+-+-+", moves=8, corners="squeeze"))


def test_thin_walls_are_drawn_back(cli, tmp_path):
    out = cli("solve", "-", "--output", tmp_path / "a.svg", stdin=THIN)[1]
    assert out.startswith("+---+---+---+\n| S   * | E |\n+---+   +   +\n")
    with pytest.raises(wayout.InputError, match="thin walls"):
        wayout.save(maze(THIN), tmp_path / "a.txt")


def test_wall_lists():
    assert wayout.solve(maze(PYAMAZE), (0, 0), (0, 1)).steps == 3
    num = maze("0 0 0 1 1 1/0 1 0 1 0 1/0 2 1 1 0 1")
    assert num.reading.startswith("micromouse, 3x1")
    maz = bytes(
        (y == 15)
        + 2 * (x == 15 or (x, y) == (0, 0))
        + 4 * (y == 0)
        + 8 * (x == 0 or (x, y) == (1, 0))
        for x in range(16)
        for y in range(16)
    )
    assert wayout.solve(wayout.load(io.BytesIO(maz)), (15, 0), (15, 1)).steps == 3


def test_npy():
    def load(array, **options):
        return wayout.load(io.BytesIO(npy(array)), **options)

    assert sketch(load(np.asfortranarray([[1.5, np.nan], [0, 4]], ">f4"))) == "1.5#/#4"
    assert sketch(load(np.pad([[False]], 1, constant_values=True))) == "###/#.#/###"
    assert (
        sketch(load(np.eye(2), wall=1)) == "#./.#" and sketch(load(np.array([["S", "#"]]))) == "S#"
    )
    assert sketch(load(np.uint8([[0, 7]]), zero="free")) == "07"
    for array, words in ((np.eye(2), "--wall"), (np.array([[{}]]), "pickles"), (np.ones(3), "2-D")):
        with pytest.raises(wayout.InputError, match=words):
            load(array)


def test_options_on_the_command_line(cli):
    words = (
        "--wall",
        "^",
        "--floor",
        "-",
        "--legend",
        "~=5,,=2",
        "--start-symbol",
        "1",
        "--goal-symbol",
        "2",
    )
    status, out, err = cli("solve", "-", *words, stdin="1~-,2^")
    assert status == 0 and "cost      9" in out and "walls '^'" in err
    assert "no option 'layer'" in cli("solve", "-", "--layer", "x", stdin="S.E")[2]
