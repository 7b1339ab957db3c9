"""The symbols that a policy's strings are made of: characters, or words with a separator."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.rules.arguments import characters, describe_characters, pluralised


class Alphabet(ABC):
    """Converts between a string and the indices of its symbols."""

    noun: str
    separator: str | None = None

    def __init__(self, symbols: Sequence[str]) -> None:
        if not symbols:
            raise InputError(f"the alphabet is empty; give the {self.noun}s that a string may have")
        self.symbols = symbols
        self.index_of = {symbol: index for index, symbol in enumerate(symbols)}
        if len(self.index_of) < len(symbols):
            symbol, times = Counter(symbols).most_common(1)[0]
            raise InputError(
                f"the alphabet has {symbol!r} {times} times; list each {self.noun} once"
            )

    @abstractmethod
    def split(self, text: str) -> Sequence[str]:
        """The symbols of a string. Some may be outside the alphabet."""

    @abstractmethod
    def offsets(self, symbols: Sequence[str]) -> Sequence[int]:
        """Where in the string each of its symbols begins."""

    def text_of(self, indices: Iterable[int]) -> str:
        return (self.separator or "").join([self.symbols[index] for index in indices])

    def texts_of(self, rows: NDArray[Any]) -> list[str]:
        return list(map(self.text_of, rows.tolist()))

    def indices_of(self, text: str) -> list[int]:
        symbols = self.split(text)
        try:
            return [self.index_of[symbol] for symbol in symbols]
        except KeyError as error:
            (symbol,) = error.args
            raise InputError(
                f"{self.noun} {symbols.index(symbol) + 1}, {symbol!r}, is not in the alphabet, "
                f"which is {self}"
            ) from None


class Characters(Alphabet):
    noun = "character"

    def __init__(self, given: Iterable[str]) -> None:
        if isinstance(given, Iterable) and not isinstance(given, str | set | frozenset):
            given = list(given)
        if isinstance(given, list) and any(isinstance(each, str) and each[1:] for each in given):
            raise InputError(
                f"the alphabet must be a string of characters, not {brief(given)}; "
                'if these are the words of a passphrase, pass separator="-"'
            )
        super().__init__(characters(given, "the alphabet"))

    def __str__(self) -> str:
        return describe_characters(self.symbols)

    def split(self, text: str) -> str:
        return text

    def offsets(self, symbols: Sequence[str]) -> range:
        return range(len(symbols))

    def texts_of(self, rows: NDArray[Any]) -> list[str]:
        code_points = np.array(list(map(ord, self.symbols)), "<u4")[rows]
        text, length = code_points.tobytes().decode("utf-32-le", "surrogatepass"), rows.shape[1]
        return [text[first : first + length] for first in range(0, len(text), length)]


class Words(Alphabet):
    """A word may contain the separator, as "t-shirt" does, if every phrase still reads one way."""

    noun = "word"
    separator: str

    def __init__(self, given: Iterable[str], separator: str) -> None:
        if not isinstance(separator, str):
            raise InputError(f'the separator is a string such as "-", not {brief(separator)}')
        words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
        if words is None or not all(isinstance(word, str) and word for word in words):
            raise InputError(
                "with a separator, the alphabet is a list of words that are not empty, "
                f"not {brief(given if words is None else words)}"
            )
        super().__init__(tuple(sorted(words) if isinstance(given, set | frozenset) else words))
        self.separator = separator
        self.longest = max(map(len, words))
        if clash := _first_clash([word + separator for word in words]):
            raise InputError(
                f"with the separator {separator!r}, a phrase that begins with "
                f"{clash.removesuffix(separator)!r} can be read as other words too, so it would be "
                "counted twice; choose another separator, or drop that word"
            )

    def __str__(self) -> str:
        return f"the {pluralised(len(self.symbols), 'word')} listed, joined by {self.separator!r}"

    @cached_property
    def characters(self) -> str:
        return "".join(sorted(set("".join(self.symbols) + self.separator)))

    def split(self, text: str) -> list[str]:
        """It matches from the left. `begins[end]` is the start of the word that ends there."""
        whole, gap, begins = text + self.separator, len(self.separator), {0: 0}
        for begin in range(len(text)):
            for end in range(begin + 1, begin + self.longest + 1) if begin in begins else ():
                if whole.startswith(self.separator, end) and whole[begin:end] in self.index_of:
                    begins[end + gap] = begin
        if len(whole) not in begins:
            return [] if not text else text.split(self.separator) if gap else [text]
        words, end = [], len(whole)
        while end:
            words.append(whole[begins[end] : end - gap])
            end = begins[end]
        return words[::-1]

    def offsets(self, symbols: Sequence[str]) -> list[int]:
        lengths = [0, *(len(word) + len(self.separator) for word in symbols)]
        return list(map(int, np.cumsum(lengths)[:-1]))


def _first_clash(codewords: list[str]) -> str | None:
    """A codeword that begins a string with two readings, by the test of Sardinas and Patterson.

    It follows each *dangling suffix*: what is left over where one reading is ahead of another.
    """
    ordered, known = sorted(codewords), set(codewords)

    def extensions(prefix: str) -> Iterator[str]:
        position = bisect_right(ordered, prefix)
        while position < len(ordered) and ordered[position].startswith(prefix):
            yield ordered[position][len(prefix) :]
            position += 1

    origins = {rest: word + rest for word in ordered for rest in extensions(word)}
    dangling = list(origins)
    for suffix in dangling:  # The list grows as it is read.
        if suffix in known:
            return origins[suffix]
        rests = [suffix[cut:] for cut in range(1, len(suffix)) if suffix[:cut] in known]
        for rest in (*rests, *extensions(suffix)):
            if rest not in origins:
                origins[rest] = origins[suffix]
                dangling.append(rest)
    return None
