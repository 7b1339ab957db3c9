"""One compilation: a user's function, and all that it calls, each for the types it is given."""

import inspect
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from numba import types

from wayout._jit.numba_extension import UnoptimisedLibrary
from wayout.search.compiled.translation import frontend, operations
from wayout.search.compiled.translation.captures import Captures
from wayout.search.compiled.translation.emitter import WORD, Emitter
from wayout.search.compiled.translation.errors import Failure, Place, Unsupported
from wayout.search.compiled.translation.inference import Typed, infer
from wayout.search.compiled.translation.lowering import Lowering
from wayout.search.compiled.translation.overloads import (
    Implementation,
    binding,
    constant,
    converting,
)
from wayout.search.compiled.translation.value_types import (
    NONE,
    NOTHING,
    Function,
    Mixed,
    Type,
    involves,
    join,
    tuple_of,
)
from wayout.search.compiled.translation.variables import Body

_DEEPEST_RECURSION = 1000
_TOO_DEEP = Failure(f"it recurses more than {_DEEPEST_RECURSION} deep", "use a loop and a list")


class Instance:
    """A function, for one set of argument types. The last argument is the function itself."""

    def __init__(self, body: Body, args: tuple[Type, ...]) -> None:
        self.body, self.args = body, args
        self.typed = Typed({}, NOTHING)
        self.is_recursive = False
        self._lowering: Lowering | None = None

    def lowered(self, library: Any) -> Lowering:
        if self._lowering is None:
            self._lowering = Lowering(self.body, self.typed, library)
            self._lowering.run()
        return self._lowering


class Compilation:
    """
    Attributes:
        state: The type of the space's states.
        places: The user's lines that machine code can report. Site n is `places[n - 1]`.
        has_whole_costs: It stays true unless a move with a float cost is emitted.
        generators: The instance behind each generator's type.
    """

    def __init__(self, captures: Captures, state: Type) -> None:
        self.captures, self.state = captures, state
        self.library = UnoptimisedLibrary("compiled space")
        self.places: list[Place] = []
        self.has_whole_costs = True
        self.generators: dict[Type, Instance] = {}
        self._results: dict[Hashable, Any] = {}
        self._in_progress: list[Instance] = []

    def once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Remember a result, or the reason that there is none."""
        result = self._results.get(key)
        if result is None:
            try:
                result = compute()
            except Unsupported as error:
                result = error
            self._results[key] = result
        if isinstance(result, Unsupported):
            raise result.at(None)
        return result

    def site_of(self, place: Place | None) -> int:
        if place is None:
            return 0
        if place not in self.places:
            self.places.append(place)
        return self.places.index(place) + 1

    def call_builtin(
        self, source: FunctionType, args: tuple[Type, ...], keywords: tuple[str, ...]
    ) -> Implementation:
        """The code for a call of one of the Python functions that overloads are written with."""
        function = Function(source.__code__, source.__module__, NONE, NONE)
        found = self.call(function, args, keywords, defaults_of(source))
        return Implementation(
            found.result, lambda code, *values: found.emit(code, code.blank(function), *values)
        )

    def call(
        self,
        function: Function,
        args: tuple[Type, ...],
        keywords: tuple[str, ...],
        defaults: Collection[str],
        emits_moves: bool = False,
    ) -> Implementation:
        """The code for a call. It takes the function, and then the arguments."""
        signature = signature_of(function.code)
        given = bind(signature, function.code.co_name, len(args), keywords, defaults)
        passed = [
            _passing(function, args, name, given.get(name), defaults)
            for name in signature.parameters
        ]
        kinds = (*(each.result for each in passed), function)
        instance = self.instance(kinds, emits_moves)
        entered = converting(kinds, instance.args, self._entering(instance))

        def emit(code: Emitter, *values: Any) -> Any:
            return entered.emit(code, *(each.emit(code, *values) for each in passed), values[0])

        positions = [given.get(name) for name in signature.parameters] + [-1]
        fills = [
            fill._replace(position=position + 1)
            for fill in instance.typed.fills
            if isinstance(position := positions[fill.position], int)
        ]
        return Implementation(entered.result, emit, fills)

    def _entering(self, instance: Instance) -> Implementation:
        returns = instance.typed.returns
        is_bare = returns is NOTHING or isinstance(returns, types.Generator)

        def emit(code: Emitter, *values: Any) -> Any:
            name = instance.lowered(self.library).name
            if instance.is_recursive:
                depth = code.builder.load(code.field("depth"))
                code.fail_if(
                    code.builder.icmp_signed(">", depth, WORD(_DEEPEST_RECURSION)), _TOO_DEEP
                )
                code.builder.store(code.builder.add(depth, WORD(1)), code.field("depth"))
            value, _ = code.call(name, returns, instance.args, values)
            if instance.is_recursive:
                code.builder.store(depth, code.field("depth"))
            return value if is_bare else code.part(value, 0)

        return Implementation(returns if is_bare else returns[0], emit)

    def instance(self, args: tuple[Type, ...], emits_moves: bool = False) -> Instance:
        function = args[-1]
        module = function.owner if isinstance(function.owner, str) else None
        body = frontend.read(function.code, function.code.co_filename, module, emits_moves)
        for outer in reversed(self._in_progress):
            if outer.body is body:
                # A recursive call may lengthen a tuple, which would make new instances for ever.
                joined = args if module else tuple(map(join, outer.args, args))
                args = args if any(involves(kind, Mixed) for kind in joined) else joined
                if args == outer.args:
                    outer.is_recursive = True
                    return outer
        found: Instance = self.once((id(body), args), lambda: self._infer(Instance(body, args)))
        return found

    def _infer(self, instance: Instance) -> Instance:
        """A recursive call is first taken to return nothing, and then what the last try gave."""
        self._in_progress.append(instance)
        known = len(self._results)
        try:
            while True:
                assumed = instance.typed.returns
                typed = infer(instance.body, instance.args)
                if instance.is_recursive and isinstance(typed.returns, types.Generator):
                    raise Unsupported("a generator calls itself", "have it return a list")
                instance.typed = typed._replace(returns=join(assumed, typed.returns))
                if not instance.is_recursive or instance.typed.returns == assumed:
                    break
                while len(self._results) > known:
                    self._results.popitem()
        finally:
            self._in_progress.pop()
        if isinstance(typed.returns, types.Generator):
            self.generators[typed.returns] = instance
        return instance


@lru_cache(maxsize=1024)
def signature_of(code: CodeType) -> inspect.Signature:
    return inspect.signature(frontend.blank_function(code, {}))


def defaults_of(function: FunctionType) -> dict[str, Any]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    positional = zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)
    return dict(positional) | (function.__kwdefaults__ or {})


def bind(
    signature: inspect.Signature,
    name: str,
    count: int,
    keywords: tuple[str, ...],
    defaults: Collection[str],
) -> dict[str, Any]:
    """The position of the argument for each parameter that is given one. `*args` has a tuple."""
    positional = count - len(keywords)
    try:
        named = dict(zip(keywords, range(positional, count), strict=True))
        given = dict(signature.bind_partial(*range(positional), **named).arguments)
        for each in signature.parameters.values():
            if each.kind is each.VAR_POSITIONAL:
                given.setdefault(each.name, ())
            elif each.name not in given and each.name not in defaults:
                raise TypeError(f"it lacks {each.name!r}")
    except TypeError as error:
        raise Unsupported(f"the call of {name} is wrong: {error}", "correct the call") from None
    return given


def _passing(
    function: Function, args: tuple[Type, ...], name: str, position: Any, defaults: Any
) -> Implementation:
    """Code that picks one parameter's value out of the function and the arguments."""
    if isinstance(position, int):
        return Implementation(args[position], lambda code, _, *values: values[position])
    if position is not None:
        kind = tuple_of(args[each] for each in position)
        return Implementation(
            kind, lambda code, _, *values: code.make(kind, *(values[each] for each in position))
        )
    if isinstance(function.owner, str) and not function.is_nested:
        return constant(defaults[name])
    found = binding(operations.load_default, [name], function)
    return Implementation(found.result, lambda code, value, *_: found.emit(code, value))
