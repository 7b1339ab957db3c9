"""Bits of everyday Python, by topic. Each must give the same value compiled as it does plain.

A snippet is an expression, or some statements that end in `return`. It can use the names in `MODULE`
and `LOCALS`, which depend on `n`. Its value must be one that a state can hold.
"""

MODULE = """
import bisect, collections, dataclasses, enum, functools, heapq, itertools, math, operator
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from itertools import *
from typing import NamedTuple
import numpy as np

WORDS = ["", "a", "cab", "Abba", "b a  c", "0420", "né", "-17"]
ROWS = ["S.#", ".#.", "..E"]
WALLS = {(row, row * row % 7) for row in range(40)}
PRICES = {"a": 3, "b": 5, "cab": 8}
ADJ = [[1, 2], [0], [3], [2], [], [0, 0], [7], [5]]
GRAPH = {"a": {"b": 1, "c": 4}, "b": {"c": 1}, "c": {}}
LINKS = defaultdict(list, {1: [(2, "x")], 3: [(4, "y"), (5, "z")]})
MAZE = {complex(row, col): ROWS[row][col] for row in range(3) for col in range(3)}
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
SETTINGS = {"size": 4, "name": "ab", "walls": {1, 2}}
TABLE = np.arange(24).reshape(4, 6) % 5
OPEN = TABLE > 1
HEIGHTS = np.linspace(0, 2, 9)
BYTES = bytearray(range(3, 12))
PARENTS = {0: None, 1: 0, 2: 0, 3: 2}
RING = deque([1, 2], maxlen=2)
HP, NAME = 0, 1
Point = namedtuple("Point", "x y")

class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"
    BLUE = "b"

class Way(enum.IntEnum):
    UP = 0
    DOWN = 1

class Pose(NamedTuple):
    cell: tuple
    facing: int = 0

    def turned(self):
        return self._replace(facing=(self.facing + 1) % 4)

@dataclass(frozen=True, order=True)
class Vector:
    x: int
    y: int = 0

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)

    @staticmethod
    def unit():
        return Vector(1, 1)

    @classmethod
    def of(cls, pair):
        return cls(*pair)

@dataclass(frozen=True)
class Bag:
    name: str
    things: frozenset = frozenset()

@dataclass
class Valve:
    rate: int
    tunnels: list

VALVES = {"a": Valve(3, ["b"]), "b": Valve(0, ["a", "b"])}
OPERATORS = {"+": operator.add, "*": operator.mul, "-": lambda a, b: a - b + HP}
RULES = [("even", lambda i: i % 2 == 0, lambda i: (i, 0)), ("big", lambda i: i > 4, lambda i: (i,))]

class Board:
    def __init__(self):
        self.width, self.blocked = 5, {3, 4}

    def is_open(self, cell):
        return 0 <= cell < self.width and cell not in self.blocked

BOARD = Board()

def around(cell, steps=[(0, 1), (1, 0)], *, scale=1):
    for down, right in steps:
        yield cell[0] + scale * down, cell[1] + scale * right

def swapped(items, i, j):
    items = list(items)
    items[i], items[j] = items[j], items[i]
    return tuple(items)

def fill(items, n):
    items.append(n)

def gcd(a, b):
    return gcd(b, a % b) if b else a

def is_even(n):
    return n == 0 or is_odd(n - 1)

def is_odd(n):
    return n != 0 and is_even(n - 1)

@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

@lru_cache(maxsize=None)
def multiples(n):
    return {n * k for k in range(30)}

def first_even(items):
    for item in items:
        if item % 2 == 0:
            return item
    return None

def total(*numbers):
    return sum(numbers)
"""

LOCALS = {
    "k": "n - 3",
    "s": "WORDS[n]",
    "cell": "(n // 3, n % 3)",
    "items": "[i * 5 % 7 for i in range(n)]",
    "span": "tuple(i * 3 % 5 for i in range(n))",
    "small": "frozenset(range(0, n, 2))",
    "large": "set(range(n, 9 * n))",
}

SNIPPETS = {
    "numbers": [
        "k // 2, k % 2, -7 // (n + 1), -7 % (n + 1), 7 // (-n - 1), 7 % (-n - 1), divmod(k, -3)",
        "~(n > 3), -(n > 3), (n > 3) + (n > 1), (n > 3) & (n < 6), (n > 3) ^ True, not n",
        "1 << n, k >> 1, k & 6, k | 6, k ^ 6, ~k, k**3, pow(k, 2), abs(k), pow(k, 5, 7)",
        "int(k / 2), round(k / 2), math.floor(k / 2), math.ceil(k / 2), int(round(k / 3, 1) * 10)",
        "k.bit_length(), k.bit_count(), bin(k).count('1'), math.isqrt(n), math.gcd(k, 6)",
        "math.lcm(n, 4), math.factorial(n), int(math.hypot(n, k) * 100)",
        "min(n, 2, k), max(k, 0), min(math.inf, n) == n, n < float('inf'), 0 <= k < 3",
        "n and k, n or 5, bool(n and s), k if k > 0 else -k, (k > 0) - (k < 0)",
        "complex(n, k) * 1j, -complex(n, k), complex(n, k).conjugate(), n + 1j * k, 1j**n",
        "int(complex(n, k).imag), int(abs(complex(3 * n, 4 * n))), complex(n, 0) == n",
        "sum([0.1] * 10) == 1.0, int(sum(i / 10 for i in items) * 2**52), sum([math.inf, 0.5]) > n",
    ],
    "tuples": [
        "cell + (n,), (*cell, *span), cell[::-1], cell[n % 2], cell * 2, span[1:-1], span[::-2]",
        "span[:k] + (9,) + span[k + 1 :], span[k:] + span[:k], (0,) * n",
        "span.count(3), 3 in span, (span + (3,)).index(3), cell in STEPS, len(span)",
        "cell < (1, 1), span >= (0, 3, 1), span == (0, 3), cell != span, max(cell, (1, 0))",
        "swapped((4, 5, 6), n % 3, 0), tuple(a + b for a, b in zip(cell, STEPS[n % 4]))",
        "(n, s)[NAME], (n, s)[HP], (n, s, cell)[-1], (n, s, cell)[1:], (n, s) == (1, 'a')",
        "first, *rest = (n, *span); return first, tuple(rest)",
        "*rest, (a, b) = (cell, (k, n)); return tuple(rest), a, b",
        "tuple(zip(*[span, span[::-1]])), tuple(zip(*STEPS)), tuple(map(tuple, zip(*ROWS[::-1])))",
        "tuple(map(operator.add, cell, (1, 2))), tuple(map(sum, zip(cell, cell)))",
        "parts = ()\nfor i in items: parts += (i,)\nreturn parts",
        "tuple(zip(*reversed(ROWS))), tuple(zip(*(row[n % 2 :] for row in ROWS)))",
    ],
    "lists": [
        "tuple(items[::-1] + [n] * 2), tuple(items[k:]), bool(items), bool(ADJ[n]), items == [0]",
        "items.append(9); items.insert(1, 8); items.extend(span); return tuple(items)",
        "items += [1, 2]; return items.pop(), items.pop(0), tuple(items)",
        "items[1:3] = [7]; del items[:1]; items.reverse(); return tuple(items)",
        "other = items; other.append(1); copy = items[:]; copy.clear(); return tuple(items)",
        "items.append(5); items.remove(5); items.sort(reverse=True); return tuple(items)",
        "rows = [list(row) for row in ROWS]; rows[n % 3][1] = 'x'\n"
        "return tuple(''.join(row) for row in rows)",
        "rows = [[0] * 2] * 2; rows[0][1] = n; return tuple(map(tuple, rows))",
        "piles = [[] for _ in range(3)]\nfor i in items: piles[i % 3].append(i)\n"
        "return tuple(tuple(pile) for pile in piles)",
        "found = [0]; fill(found, n); return tuple(found)",
        "found = []; fill(found, n); return tuple(found)",
        "queue = deque([n]); queue.append(1); queue.appendleft(2); queue.rotate(k)\n"
        "return queue.popleft(), tuple(queue)",
        "heap = []\nfor i in items: heapq.heappush(heap, (i % 3, i))\n"
        "return tuple(heapq.heappop(heap) for _ in items)",
        "heapq.heapify(items); return tuple(items), bisect.bisect([1, 3, 3, 5], n)",
        "found = []; found.append(n if k else 9); found.append(k or 1); return tuple(found)",
        "slots = [None] * 3; slots[n % 3] = s; return tuple(slots)",
        "BYTES[n], len(BYTES), tuple(ADJ[n] + ADJ[0]), 0 in ADJ[n], ADJ[n] == [0]",
        "other = items; items *= k; return tuple(other)",
    ],
    "strings": [
        "s[:k] + 'x' + s[k + 1 :], s[::-1], s * 2, len(s), s[1:2], 'ab' in s, s < 'b', s == 'cab'",
        "'-'.join(s), ''.join(sorted(s)), ''.join(reversed(s)), tuple(s), ''.join(c for c in s)",
        "s.find('a'), s.rfind('a'), s.count('b'), s.replace('b', 'xy'), s.replace('b', '', 1)",
        "s.startswith('ca'), s.endswith(('a', '7')), s.strip('a'), tuple(s.split()), s.zfill(5)",
        "s.isdigit(), s.isalpha(), s.isupper(), s.islower(), s[:1].upper(), s[:1].swapcase()",
        "str(k), str(k * 1000), f'{k}:{s}', f'{n:04d}', f'{n:b}', chr(ord('a') + n), int(str(k))",
        "tuple(s.split('a')), s.rjust(4, '.'), s.ljust(4), s.partition('a'), s.removeprefix('c')",
        "ROWS[cell[0]][cell[1]], ROWS[n % 3].index('.'), 'NESW'[n % 4], 'NESW'.find(s)",
        "word = ''\nfor c in s: word = c + word\nreturn word",
        "str((int('0420'[n % 4]) + 9) % 10), tuple(map(int, str(n * 37))), max(s, default='')",
        "f'{k!s}:{s!s}'",
    ],
    "sets": [
        "small | {9}, small - {2}, small & {2, 3}, small ^ {2, 3}, len(small), 4 in small",
        "small <= {0, 2}, small > {0}, small == {0, 2}, small.isdisjoint(items), bool(small)",
        "small.union(items), small.difference([0]), small.intersection(span), small.issubset(span)",
        "frozenset(i for i in range(70) if i in large), sum(large), len(large - small)",
        "for i in range(0, 70, 3): large.discard(i)\nlarge.add(1)\n"
        "return frozenset(i for i in range(70) if i in large)",
        "frozenset({i % 3 for i in items}), frozenset(s), frozenset([cell, (0, 0)]), cell in WALLS",
        "seen = set(); seen.add(cell); seen |= {(0, 1)}; seen -= {(1, 1)}; return frozenset(seen)",
        "keys = small; keys |= {1}; return keys, small",
        "frozenset({small, frozenset({0})}), small in {frozenset(), frozenset({0, 2})}",
        "s in {'a', 'cab'}, n in {1, 2, 3}, frozenset({1, 2, 3}) - small, frozenset({*small, 1})",
        "tuple(sorted(small, reverse=True)), min(small, default=-1)",
        "seen, stack = {0}, [0]\nwhile stack:\n for to in ADJ[stack.pop()] + ADJ[n]:\n"
        "  if to not in seen: seen.add(to); stack.append(to)\nreturn frozenset(seen)",
        "frozenset().union(*({i, k} for i in items)), small.union({1}, span), small.union(*ADJ[:n])",
    ],
    "dicts": [
        "PRICES.get(s), PRICES.get(s, 0), s in PRICES, tuple(PRICES.items()), sum(PRICES.values())",
        "tuple(GRAPH['abc'[n % 3]].items()), tuple(LINKS[n]), PARENTS.get(n) is None",
        "MAZE.get(complex(*cell), '#'), n * 1j in MAZE, n in MAZE",
        "SETTINGS['size'] + n, SETTINGS['name'] + s, n in SETTINGS['walls']",
        "squares = {i: i * i for i in items}; squares[1] = 0; return tuple(squares.items())",
        "counts = {}\nfor c in s: counts[c] = counts.get(c, 0) + 1\nreturn tuple(counts.items())",
        "counts = Counter(s); counts['z'] += 2; return counts['b'], max(counts.values())",
        "groups = defaultdict(list)\nfor i in items: groups[i % 2].append(i)\n"
        "return tuple((key, tuple(group)) for key, group in groups.items())",
        "stock = dict(zip('xyz', cell)); stock.update({'x': n}); del stock['y']\n"
        "return tuple(sorted(stock.items())), stock.pop('q', 4), stock.setdefault('w', 1)",
        "{'u': -1, 'd': 1}['ud'[n % 2]], tuple((PRICES | {s: 1}).items()), min(PRICES, key=PRICES.get)",
        "first = {'a': 1}; before = len(first); first['b'] = n; return before, len(first)",
        "counts = Counter(s); counts['a'] -= 1; del counts['q']\nreturn counts == Counter(s.replace('a', '', 1)), counts <= Counter('abc'), counts == dict(counts)",
        "tuple((Counter(s) - Counter('ab')).items()), tuple((Counter(s) + Counter('ab')).elements())",
        "counts = Counter(); same = counts; counts.update(s); counts += Counter('bz'); counts -= Counter('a')\nreturn tuple(same.most_common()), tuple(counts.most_common(1))",
        "counts = Counter(s); same = counts; counts |= Counter('aaz'); return tuple(same.items())",
        "tally = defaultdict(int); tally[n] += 1; tally.update({9: 2}); return tuple((tally | {0: 5}).items())",
        "defaultdict(str)[n] + s, int(defaultdict(float)[n]), defaultdict(bool)[n]",
    ],
    "iteration": [
        "tuple(enumerate(s, 1)), tuple(zip(s, items, span)), tuple(reversed(range(k, 9, 3)))",
        "any(i > 4 for i in items), all(items), sum(i for i in items if i % 2), math.prod(span)",
        "max(items, key=lambda i: i % 3, default=0), tuple(sorted(s.strip('é'), key=str.lower))",
        "next((i for i in items if i > 2), None), tuple(filter(None, span)), first_even(items[1:])",
        "tuple(combinations(items, 2)), tuple(permutations(s[:3])), tuple(permutations(span, 2))",
        "tuple(product(cell, 'ab')), tuple(product((0, 1), repeat=n % 4)), tuple(pairwise(s))",
        "tuple(chain(span, [1], cell)), tuple(chain.from_iterable(ADJ[:n])), tuple(accumulate(span))",
        "tuple(islice(count(k), 3)), tuple(takewhile(lambda i: i < 5, items)), tuple(repeat(n, 2))",
        "tuple(combinations_with_replacement(cell, 2)), reduce(operator.xor, items, 0)",
        "rest = iter(range(n + 2)); return next(rest), tuple(rest), tuple(rest)",
        "lazy = (i * 2 for i in items); return sum(lazy), sum(lazy)",
        "tuple([(a, b) for a in range(n) if a % 2 for b in ADJ[a]]), tuple(around(cell, scale=k))",
        "for i in items:\n if i == 3: break\nelse:\n i = -1\nreturn i",
        "tuple(zip_longest(span, cell)), tuple(zip_longest(s, 'ab', fillvalue='.')), tuple(islice(cycle(s), 5))",
        "tuple(compress(s, items)), tuple(dropwhile(lambda i: i < 4, items)), tuple(starmap(max, STEPS))",
    ],
    "records": [
        "Point(*cell), Point(n, y=k).y, Point(n, k)[0], Point(n, k) == (3, 0)",
        "Pose(cell).turned(), Pose(cell, n)._replace(cell=(0, 0)), tuple(Point(n, k))",
        "x, y = Point(n, k); return x + y, Point(n, k) in WALLS",
        "Vector(n) + Vector.unit(), Vector(n, k).size, Vector(n) < Vector(3, 1), Vector.of(cell)",
        "replace(Vector(n), y=k), replace(Vector(n), **{'xy'[n % 2]: 9}), getattr(Vector(n, k), 'y')",
        "Bag(s), Bag(s, small) == Bag('a', frozenset({0})), frozenset({Vector(n), Vector(2)})",
        "Colour('rgb'[n % 3]), tuple(c.name for c in Colour), list(Colour)[n % 3] is Colour.RED",
        "Way.DOWN + n, Way(n % 2) == Way.UP, {Colour.RED: 1}.get(Colour('rgb'[n % 3]), 0)",
        "BOARD.is_open(n), BOARD.width, n in BOARD.blocked",
        "Way.DOWN.value + n, Way(n % 2).value",
        "VALVES['ab'[n % 2]].rate, tuple(VALVES['ab'[n % 2]].tunnels), Valve(n, ['b']) == VALVES['a']",
    ],
    "functions": [
        "gcd(n, 12), is_even(n), fibonacci(10 * n), 12 in multiples(n), total(n, k, 1), total(*cell)",
        "def shifted(i, by=k): return i + by + n\nreturn shifted(1), shifted(1, 0)",
        "def late(): return value\nvalue = 1; a = late(); value = n; return a, late()",
        "def depth(i): return 0 if i <= 0 else 1 + depth(i - 2)\nreturn depth(n)",
        "def evens():\n yield from range(0, n, 2)\n yield -1\nreturn tuple(evens())",
        "found = []\ndef add(i): found.append(i)\nadd(n); add(k); return tuple(found)",
        "match s:\n case 'a' | 'cab': return 1\n case '' if n: return 2\n case _: return 3",
        "best = None\nfor i in items:\n if best is None or i > best: best = i\nreturn best",
        "value = n; value = str(value); value = (value, 1); return value",
        "assert n >= 0, f'{n} is negative'\nwhile True:\n n -= 3\n if n < 0: return n",
        "turn = (swapped, swapped)[n % 2]; return turn(cell, 0, 1)",
        "seen = set()\ndef visit(i):\n if i not in seen:\n  seen.add(i)\n  for j in ADJ[i]: visit(j)\n"
        "visit(n); return frozenset(seen)",
        "def shifted(i): return i + k\nreturn tuple([shifted(k) for k in items]), k",
        "return tuple([sum(j < i for j in items) for i in items]), tuple([sum(i for _ in span) for i in cell])",
        "tuple((sign, apply(n, k)) for sign, apply in OPERATORS.items()), OPERATORS['+-'[n % 2]](*cell)",
        "tuple(make(n) for _, test, make in RULES if test(n)), tuple(f(n) for f in (is_even, is_odd))",
        "(min if n % 2 else max)(n, 3), tuple(f(n) for f in [fibonacci, abs, lambda i: i + 1])",
        "f = OPERATORS['+*-'[n % 3]]; return f is operator.mul, operator.add == f, f != OPERATORS['-'], f is abs",
    ],
    "arrays": [
        "int(TABLE[cell]), int(TABLE[cell[0], k]), int(TABLE[1][n % 6]), TABLE.shape, len(TABLE)",
        "bool(~OPEN[cell]), bool(OPEN[cell]), int(HEIGHTS[n] * 8), int(TABLE[n % 4].sum())",
        "tuple(int(i) for i in TABLE[n % 4, 1:]), tuple(TABLE[0].tolist()), int(np.abs(k))",
    ],
}

# Each raises for some n, in Python and compiled.
RAISING = [
    "items[3]",
    "len(s[2])",
    "span[k - 4]",
    "cell[n]",
    "PRICES[s]",
    "6 // k",
    "6 % k",
    "int(6 / k)",
    "s.index('a')",
    "items.pop()",
    "max(span)",
    "int(s)",
    "PARENTS[n % 4] + 1",
    "a, b = span; return a",
    "small.add(1); return 0",
    "large.remove(9); return 0",
    "next(i for i in items if i > 5)",
    "assert n < 5; return n",
    "if n > 4: raise ValueError(f'{n} is too many')\nreturn n",
    "if n: value = 1\nreturn value",
    "int(TABLE[n, 0])",
    "int(math.sqrt(k))",
    "1 << k",
    "return len([6 // i for i in range(k, 9)]) + sum(i for i in cell)",
    "len(range(0, 5, k))",
]

# Each is refused with these words, and then compiles when it is rewritten as they say.
REFUSED = [
    ("'%d,%s' % (k, s)", "f-string", "f'{k},{s}'"),
    ("'%s,%s' % (k, s)", "f-string", "f'{k},{s}'"),
    ("f'{cell}'", "each int", "f'{cell[0]},{cell[1]}'"),
    ("'{}/{}'.format(k, s)", "f-string", "f'{k}/{s}'"),
    ("len(dict(a=1, b=n))", "display", "len({'a': 1, 'b': n})"),
    ("len({**PRICES, s: 1})", "with |", "len(PRICES | {s: 1})"),
    ("len(dict.fromkeys(s))", "comprehension", "len({c: 0 for c in s})"),
    ("max(STEPS, key=operator.itemgetter(1))", "lambda", "max(STEPS, key=lambda step: step[1])"),
    (
        "sum(y for i in items if (y := i * 2))",
        "in [value]",
        "sum(y for i in items for y in [i * 2])",
    ),
    ("dataclasses.astuple(Bag(s, Vector(n)))", "the fields", "s, dataclasses.astuple(Vector(n))"),
    ("Point._make(cell)", "Point(*pair)", "Point(*cell)"),
    ("len(bytearray(span))", "use a list", "len(list(span))"),
    ("print(n) or n", "observer", "n"),
    ("len(RING)", "list(...)", "len(BYTES)"),
    ("Way(n % 2).name", "plain Enum", "Colour('rgb'[n % 3]).name"),
    ("len(list(SETTINGS.values()))", "it mixes", "len(list(PRICES.values()))"),
    ("n < 10**30", "math.inf", "n < math.inf"),
    ("len([n, s][n % 2])", "one type", "len([str(n), s][n % 2])"),
    (
        "try:\n return items[3]\nexcept IndexError:\n return -1",
        "bounds check",
        "items[3] if len(items) > 3 else -1",
    ),
    (
        "match cell:\n case (0, y): return y\nreturn 9",
        "unpack the value",
        "x, y = cell; return y if x == 0 else 9",
    ),
]
