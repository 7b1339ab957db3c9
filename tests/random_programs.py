"""Makes random snippets for `programs`. They are well typed, never raise, and keep ints small."""

import re

# The forms that an expression of each type can take. A capital letter in <> is a smaller expression.
FORMS = {
    "I": [
        "(<I> + <I>)", "(<I> - <I>)", "(<I> * <I> % 101)", "(<I> // (abs(<I>) + 1))",
        "(<I> % -7)", "(<I> & <I>)", "(<I> ^ <I>)", "(~<B>)", "(-<I>)", "(<I> >> 1)",
        "(<B> << <I> % 9)", "(<B> + <B>)", "min(<I>, <I>)", "(<I> if <B> else <I>)", "(<I> or <I>)",
        "len(<S>)", "len(<T>)", "len(<F>)", "sum(<L>)", "max(<T>, default=<I>)", "<S>.find(<S>)",
        "<T>.count(<I>)", "(<L> + [<I>])[-1]", "PRICES.get(<S>, <I>)", "sum(i * i % 5 for i in <F>)",
    ],
    "B": [
        "(<I> < <I>)", "(<I> <= <I> < <I>)", "(not <L>)", "(not <B>)", "(<B> and <B>)", "(<B> | <B>)",
        "(<S> < <S>)", "(<S> in <S>)", "(<T> == <T>)", "(<T> >= <T>)", "(<F> <= <F>)", "(<L> != <L>)",
        "(<I> in <F>)", "(<I> not in <T>)", "((<I>, <I>) in WALLS)", "any(i > <I> for i in <T>)",
        "bool(<S>)", "bool(ADJ[<I> % 8])",
    ],
    "S": [
        "(<S> + <S>)", "<S>[<I>:]", "<S>[<I>:<I>]", "<S>[::-1]", "str(<I>)", "(<S> * (<I> % 3))",
        "''.join(sorted(<S>))", "<S>.replace(<S>, 'x')", "WORDS[<I> % 8]", "(<S> or <S>)",
        "<S>.join(map(str, <T>))", "max(<S>, <S>)",
    ],
    "T": [
        "(<I>, <I>)", "(<I>,)", "(<T> + <T>)", "<T>[:<I>]", "<T>[<I>::-2]", "tuple(<L>)",
        "(<T> if <B> else <T>)", "tuple(a - b for a, b in zip(<T>, <L>))", "STEPS[<I> % 4]",
        "min(combinations(<T>[:5], 2), default=())",
    ],
    "L": [
        "[<I>, <I>]", "(<L> + <L>)", "<L>[<I>:]", "sorted(<F>)", "list(<T>)", "ADJ[<I> % 8][:]",
        "[i + n for i in <T> if i % 2]", "sorted(<T>, key=lambda i: i % 3)", "list(range(<I> % 5))",
    ],
    "F": [
        "frozenset(<T>)", "(<F> | <F>)", "(<F> - {<I>})", "(<F> & <F>)", "(<F> ^ <F>)",
        "frozenset(i % 4 for i in <L>)",
    ],
}  # fmt: skip
LEAVES = {
    "I": ["n", "k", "x", "0", "2", "-3"],
    "B": ["(n > 3)", "(x % 2 == 0)"],
    "S": ["s", "text", "'a'", "''"],
    "T": ["span", "cell", "parts"],
    "L": ["items", "pile"],
    "F": ["small", "keys"],
}
STATEMENTS = [
    "x = <I> % 50", "x += <B>", "text = <S>[:9]", "parts = <T>[:9]", "pile = <L>[:9]", "keys = <F>",
    "pile.append(<I> % 50)", "pile += <T>[:2]", "keys |= {<I> % 50}", "pile.sort()",
    "x, parts = len(parts), (x, *parts[:3])", "if pile: pile[<I> % len(pile)] = x",
]  # fmt: skip
HEADS = ["if <B>:", "for x in <T>[:4]:", "for _ in range(<I> % 3):"]


def filled(form, rng, depth):
    def expression(match):
        choices = FORMS if depth and rng.random() < 0.7 else LEAVES
        return filled(rng.choice(choices[match[1]]), rng, depth - 1)

    return re.sub("<([A-Z])>", expression, form)


def random_snippet(rng):
    lines = ["x, text, parts, pile, keys = 1, '', (), [], frozenset()"]
    for _ in range(3):
        if rng.random() < 0.5:
            lines += [rng.choice(HEADS), " " + rng.choice(STATEMENTS)]
            lines += [" if <B>: break"] * (lines[-2].startswith("for") and rng.random() < 0.3)
        else:
            lines.append(rng.choice(STATEMENTS))
    lines.append("return <I>, <S>, <T>, <F>, x, text, parts, tuple(pile), keys")
    return filled("\n".join(lines), rng, 2)
