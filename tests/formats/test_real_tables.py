"""Tables, marks and encodings as people's programs write them. In the cases, "/" ends a line."""

import io
import json

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import Border, PatternFill, Side
from samples import sketch
from support import maze

import wayout
from wayout._core.source import Source
from wayout.formats.queries import read_queries

ROOM = "#####/#S.E#/#####"


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ('7,"1,250,000"/"2,400",6', [[7, 1_250_000], [2400, 6]]),
        ('7,"1,250.5"/"2,400",6', [[7, 1250.5], [2400, 6]]),
        ("7\t2,400/0.5\t6", [[7, 2400], [0.5, 6]]),
        ("7;2.400/0,5;6", [[7, 2400], [0.5, 6]]),
        ("7;1.250,5/2.400;6", [[7, 1250.5], [2400, 6]]),
        ("7;2 400/1\u00a0250;6", [[7, 2400], [1250, 6]]),
        ("7;2'400/1.5;6", [[7, 2400], [1.5, 6]]),
        ("7,000;2,400/1,250;6,000", [[7, 2.4], [1.25, 6]]),
        ("7.000 2.400/1.250 6.000", [[7, 2.4], [1.25, 6]]),
        ("7 2.125/1 6", [[7, 2.125], [1, 6]]),
        ("7,2.400/1,6", [[7, 2.4], [1, 6]]),
        ("7;0,125/1;6", [[7, 0.125], [1, 6]]),
        ("A,B,C/7,2,3/1,6,4", [[7, 2, 3], [1, 6, 4]]),
        ("c0;c1/7;2/1;6", [[7, 2], [1, 6]]),
        ("0,1,2,3,4/7,2,3,4,5", [[7, 2, 3, 4, 5]]),
        (",0,1/0,7,2/1,1,6", [[7, 2], [1, 6]]),
        (",A,B,C/1,7,2,3/2,1,6,4", [[7, 2, 3], [1, 6, 4]]),
        ('"","V1","V2"/"1",7,2/"2",1,6', [[7, 2], [1, 6]]),
        (",west,east/0,7,2/1,1,6", [[7, 2], [1, 6]]),
        ("\t0\t1/0\t7\t2/1\t1\t6", [[7, 2], [1, 6]]),
        ("   0  1/0  7  2/1  1  6", [[7, 2], [1, 6]]),
        ("Unnamed: 0,0,1/0,7,2/1,1,6", [[7, 2], [1, 6]]),
        ('"V1" "V2"/"1" 7 2/"2" 1 6', [[7, 2], [1, 6]]),
        ("     [,1] [,2]/[1,]    7    2/[2,]    1    6", [[7, 2], [1, 6]]),
        ("id,a,b,c/101,7,2,3/205,1,6,4", [[7, 2, 3], [1, 6, 4]]),
        (",10,20,30/10,7,2,3/20,1,6,4/30,5,5,5", [[7, 2, 3], [1, 6, 4], [5, 5, 5]]),
        ("Costs/,A,B,C/r1,7,2,3/r2,1,6,4", [[7, 2, 3], [1, 6, 4]]),
        ("| a | b |/|---|---|/| 7 | 2 |/| 1 | 6 |", [[7, 2], [1, 6]]),
        ("# 2 by 2 costs/7.5 2/1 6", [[7.5, 2], [1, 6]]),
        ('{"maze": [[7, 2], [1, 6]], "colours": [[0, 0, 9]]}', [[7, 2], [1, 6]]),
        ('{"path": [[0, 0], [0, 1]], "maze": [[7, 2], [1, 6]]}', [[7, 2], [1, 6]]),
        ("row,west,east/1,7,2/2,1,6", [[7, 2], [1, 6]]),
    ],
)
def test_numbers_and_headings(text, costs):
    assert maze(text).costs.tolist() == costs


@pytest.mark.parametrize(
    ("text", "asks", "options", "costs"),
    [
        ('7,"2,400"/1,6', "--decimal point", {"decimal": "point"}, [[7, 2400], [1, 6]]),
        ('7,"2,400"/1,6', "--decimal comma", {"decimal": "comma"}, [[7, 2.4], [1, 6]]),
        ("7;2.400/1;6", "--decimal", {"decimal": "comma"}, [[7, 2400], [1, 6]]),
        ("0,1,2/7,2,3", "--skip 1", {"skip": 1}, [[7, 2, 3]]),
        ("0,1,2/7,2,3", "--skip 0", {"skip": 0, "zero": "free"}, [[0, 1, 2], [7, 2, 3]]),
        ("9/12/34", "--skip 1", {"skip": 1}, [[1, 2], [3, 4]]),
        ("2x3?/S../.4E", "--skip 1", {"skip": 1}, [[1, 1, 1], [1, 4, 1]]),
        ('{"a": [[7, 2]], "b": [{"c": [[1, 6]]}]}', "--layer", {"layer": "b.0.c"}, [[1, 6]]),
        ('{"size": 2, "walls": [[0, 1]]}', "--header", {"header": "xy"}, [[1, 1], [np.inf, 1]]),
        ("from,to,km/1,2,7/2,3,4", "edge list", {"format": "text"}, [[1, 2, 7], [2, 3, 4]]),
    ],
)
def test_questions(text, asks, options, costs):
    with pytest.raises(wayout.InputError, match=asks):
        maze(text)
    assert maze(text, **options).costs.tolist() == costs


def test_two_decimal_marks_are_an_error():
    with pytest.raises(wayout.InputError, match=r"line 2: 2,5 does not fit"):
        maze("1.5;2/2,5;3")


def test_a_row_of_empty_cells_is_floor_or_is_reported():
    assert sketch(maze("S,#/,/#,E")) == "S#/../#E"
    with pytest.warns(UserWarning, match="line 2 has only empty cells"):
        assert maze("1,2/,/3,4").shape == (2, 2)
    with pytest.warns(UserWarning, match="line 3 has only empty cells"):
        assert maze("S,#,,#/,,,E/,,,").shape == (2, 4)
    with pytest.warns(UserWarning, match="outer column"):
        assert maze("S,,/#,#,/E,,/#,,").shape == (4, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"#####/#{mark} E#/#####", ROOM) for mark in "^@*>oR"),
        *((f"#####/#{ends[0]} {ends[1]}#/#####", ROOM) for ends in ("pg", "PG", "PE")),
        ("..X/..E", "..#/..E"),
        ("# Level one/#/# v2/XXXXX/XS.EX/XXXXX", ROOM),
        ("##########/# My level/##########/11111/1S0E1/11111", ROOM),
        ("# my maze/# by me/#####/#S E#/#####", ROOM),
        ('{"m": ["#####", "#   #", "#####"], "start": [1, 1], "goals": [[1, 3]]}', ROOM),
        ("1 #####/2 #S E#/3 #####", ROOM),
        (
            '{"m": ["#####", "#   #", "#####"], '
            '"start": {"x": 1, "y": 1}, "endRow": 1, "endCol": 3}',
            ROOM,
        ),
        ("#####/.S.E.", "#####/.S.E."),
    ],
)
def test_marks_and_comments(text, expected):
    assert sketch(maze(text)) == expected


@pytest.mark.parametrize("text", ["#####/#^^E#/#####", "#####/#^?E#/#####", "#####/#^SE#/#####"])
def test_other_unknown_marks_are_asked_about(text):
    with pytest.raises(wayout.InputError, match="unknown character"):
        maze(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dear Sam,\n\nThank you for the maze. It was hard.\n\nYours, Kim\n", "not a maze"),
        ("# Tool\n\nInstall it with `pip`.\n\n- one thing\n- another\n", "not a maze"),
        ('{"name": "tool", "files": ["one.js", "two.js"], "version": 3}', "not a maze"),
        ('[{"name": "Sam", "age": 3}, {"name": "Kim", "age": 4}]', "not a maze"),
        ("Name,Age\nBob,31\nAnn,25\n", "not a maze"),
        ("<html><body><p>Hello</p></body></html>", "not a maze"),
        ("%PDF-1.4\n\0\1", "binary.*opens mazes"),
        ('{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}', "GeoJSON"),
        ('{"edges": [[1, 2, 7], [2, 3, 4]]}', "a graph"),
        ("x,y,cost\n1,1,7\n1,2,4\n", "list of points"),
        ("# source target\n1 2\n2 3\n", "edge list"),
        ("".join(f"{n} {n + 1} 5\n" for n in range(1, 20)), "edge list"),
    ],
)
def test_a_file_that_is_no_maze_is_told_so(text, words):
    with pytest.raises(wayout.InputError, match=words):
        wayout.load(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    ("wall", "floor", "encoding"),
    [
        *(("\u2588", " ", name) for name in ("utf-8", "utf-16", "utf-16-le", "utf-32", "cp437")),
        ("#", "\u00b7", "cp1252"),
        ("#", "\u00a0", "cp1252"),
    ],
)
def test_encodings(wall, floor, encoding):
    text = "#######\n#S    #\n# ### #\n#    E#\n#######\n"
    data = text.replace("#", wall).replace(" ", floor).encode(encoding)
    assert wayout.load(io.BytesIO(data)).costs.tolist() == maze(text).costs.tolist()


def test_the_encoding_option():
    data = "S\u03a9E".encode("cp1253")
    assert maze("S.E").shape == (1, 3)
    assert wayout.load(io.BytesIO(data), encoding="cp1253", legend={"\u03a9": 4})[0, 1] == 4
    for encoding, words in (
        ("utf-8", "not valid utf-8"),
        ("klingon", "no encoding"),
        (3, "no enc"),
    ):
        with pytest.raises(wayout.InputError, match=words):
            wayout.load(io.BytesIO(data), encoding=encoding)


def test_a_policy_that_is_not_unicode(tmp_path):
    def load(alphabet, saved_as, **options):
        (tmp_path / "p.toml").write_text(f'alphabet = "{alphabet}"\nlength = 1', saved_as)
        return wayout.rules.Policy.load(tmp_path / "p.toml", **options).unrank(0)

    with pytest.warns(UserWarning, match="cp1251.*--encoding"):
        assert load("\u044f", "cp1251") == "\u044f"
    assert load("\u00e4", "cp1252", encoding="cp1252") == "\u00e4"
    assert load("\u00e4", "utf-8", encoding="cp1252") == "\u00e4"


def test_word_lists_and_passwords_that_are_not_unicode(cli, tmp_path, monkeypatch):
    policy = 'alphabet = "acf\u00e9"\nlength = 4\n[[rules]]\nkind = "blocklist"\nfile = "no.txt"'
    (tmp_path / "p.toml").write_text(policy, "utf-8")
    (tmp_path / "no.txt").write_text("password\ncaf\u00e9\nletmein\n", "cp1252")
    words = "password", "check", "--policy", tmp_path / "p.toml"
    status, _, messages = cli(*words, stdin="caf\u00e9")
    assert status == 1 and "no.txt is not Unicode" in messages and "--encoding" in messages
    assert cli(*words, "--encoding", "cp1252", stdin="caf\u00e9")[::2] == (1, "")

    from wayout.cli import app

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("f\u00e9ca".encode("cp1252"))))
    assert app.run([*map(str, words), "--encoding", "cp1252"]) == 0


@pytest.mark.parametrize(
    ("text", "start", "goal"),
    [
        ("# sx,sy,gx,gy/1,2,3,4", (2, 1), (4, 3)),
        ("# start_x start_y goal_x goal_y/1.0e+00,2.0e+00,3.0e+00,4.0e+00", (2, 1), (4, 3)),
        ("# start x, start y, goal x, goal y (cells)/# seed 4/1,2,3,4", (2, 1), (4, 3)),
        ("# columns: sx sy gx gy/1 2 3 4", (2, 1), (4, 3)),
        (",0,1,2,3/0,5,6,7,8", (5, 6), (7, 8)),
        ("# these are my queries/1 2 3 4", (1, 2), (3, 4)),
        ("goal_a,goal_b,start_a,start_b/1,2,3,4", (3, 4), (1, 2)),
        ("to1,to2,from1,from2/1,2,3,4", (3, 4), (1, 2)),
        ('1,"1,000",3,"2,400"', (1, 1000), (3, 2400)),
        ("1;1.000;3;4", (1, 1000), (3, 4)),
        ("1.000,2.000,3.000,4.000", (1, 2), (3, 4)),
        ("1,000;2,000;3,000;4,000", (1, 2), (3, 4)),
        ("0\tmaps\\a.map\t1\t2\t3\t4\t2.83", (2, 1), (4, 3)),
        ("version 0/0 a.map 1 2 3 4 2.83", (2, 1), (4, 3)),
    ],
)
def test_queries(text, start, goal):
    (query,) = read_queries(Source(text.replace("/", "\n").encode(), "queries"))
    assert (query.start, query.goal) == (start, goal)


def test_json_objects():
    rows = ROOM.split("/")
    flags = [
        [{"isWall": c == "#", "isStart": c == "S", "isFinish": c == "E"} for c in row]
        for row in rows
    ]
    kinds = {"#": "wall", ".": "path", "S": "start", "E": "end"}
    flat = [
        {"x": x, "y": y, "type": kinds[c]} for y, row in enumerate(rows) for x, c in enumerate(row)
    ]
    for document in (flags, {"cells": flat[::-1]}, [{"row": row} for row in rows]):
        assert sketch(maze(json.dumps(document))) == ROOM
    with pytest.raises(wayout.InputError, match="each of 3x5"):
        maze(json.dumps(flat[1:]))
    with pytest.raises(wayout.InputError, match="'lava'"):
        maze(json.dumps(flat).replace("path", "lava"))


def workbook(*sheets, style=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}")
        for y, row in enumerate(rows, 3):
            for x, value in enumerate(row, 2):
                cell = sheet.cell(y, x, None if value == "." else value)
                if style:
                    style(cell)
    book.save(file := io.BytesIO())
    return Source(file.getvalue(), "book.xlsx")


def test_workbooks():
    assert sketch(wayout.load(workbook(ROOM.split("/")))) == ROOM
    costs = [["My costs"], ["A", "B", "C"], [1.125, 2400, 3], [4, 5, 6]]
    assert wayout.load(workbook(costs)).costs.tolist() == costs[2:]
    with pytest.raises(wayout.InputError, match="--sheet"):
        wayout.load(workbook(costs, ROOM.split("/")))
    assert sketch(wayout.load(workbook(costs, ROOM.split("/")), sheet="s1")) == ROOM
    with pytest.raises(wayout.InputError, match="line 4: an empty cell"):
        wayout.load(workbook([[1, 2, 3], [4, None, 6]]))
    with pytest.raises(wayout.InputError, match="cut off"):
        wayout.load(Source(workbook(costs).data[:-40], "book.xlsx"))


def test_a_workbook_whose_walls_are_fills():
    def painted(colour):
        def style(cell):
            if cell.value == "#":
                cell.value, cell.fill = None, PatternFill("solid", fgColor=colour)

        return workbook(ROOM.split("/"), style=style)

    assert sketch(wayout.load(painted("000000"))) == ROOM
    with pytest.raises(wayout.InputError, match="--wall fill"):
        wayout.load(painted("4472C4"))
    assert sketch(wayout.load(painted("4472C4"), wall="fill")) == ROOM


def test_a_dark_fill_under_a_number_is_asked_about():
    def style(cell):
        if cell.value == 9:
            cell.fill = PatternFill("solid", fgColor="000000")

    book = workbook([[2, 9], [3, 4]], style=style)
    with pytest.raises(wayout.InputError, match="C3 has a fill"):
        wayout.load(book)
    assert [wayout.load(book, **{name: "fill"})[0, 1] for name in ("wall", "floor")] == [np.inf, 9]


def test_a_workbook_whose_walls_are_borders():
    def style(cell):
        y, x, line = cell.row - 3, cell.column - 2, Side("thick")
        sides = {"top": y == 0, "bottom": y == 1, "left": x == 0, "right": x == 1 or y == 0}
        cell.border = Border(**{side: line for side, is_wall in sides.items() if is_wall})

    grid = wayout.load(workbook(["SE", ".."], style=style))
    assert np.asarray(wayout.solve(grid).path).tolist() == [[0, 0], [1, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize("wall", ['{"x": 1, "y": 0}', '{"row": 0, "col": 1}'])
def test_json_walls_that_name_their_coordinates(wall):
    grid = maze(f'{{"width": 2, "height": 2, "walls": [{wall}], "start": {{"x": 0, "y": 1}}}}')
    assert grid.costs.tolist() == [[1, np.inf], [1, 1]] and grid.start == (1, 0)


def test_json_walls_that_are_rectangles_are_not_taken_for_cells():
    with pytest.raises(wayout.InputError):
        maze('{"width": 4, "height": 4, "walls": [{"x": 1, "y": 0, "w": 2, "h": 1}]}')
