"""Builds the policy that the options of `wayout password` describe."""

import os
from argparse import Namespace

from wayout._core.errors import InputError
from wayout.cli import options
from wayout.cli.output import telling_warnings
from wayout.rules.model import Policy, at_length, length_of, with_site_rules
from wayout.rules.policy_file import DEFAULT_SEPARATOR
from wayout.rules.presets import PRESETS
from wayout.rules.word_lists import read_passphrase_words


def chosen_policy(arguments: Namespace, like: int | str | None) -> Policy:
    """`like` is a length, or a string that has it. Only a preset need not allow that length."""
    if like in (0, ""):
        raise InputError("the length is 0; a password needs at least one character")
    if arguments.separator is not None and arguments.words is None:
        raise InputError("--separator goes with --words; a policy file has its own")
    with telling_warnings():
        if arguments.rules is not None and arguments.policy is None and arguments.words is None:
            policy = Policy.from_passwordrules(arguments.rules, max_size=arguments.max_size)
        else:
            policy = _named_policy(arguments, len(like) if isinstance(like, str) else like)
            policy = policy if arguments.rules is None else with_site_rules(policy, arguments.rules)
    length = length_of(policy, like) if isinstance(like, str) else like
    return policy if length is None else at_length(policy, length)


def _named_policy(arguments: Namespace, preset_length: int | None) -> Policy:
    name, max_size, encoding = arguments.policy, arguments.max_size, arguments.encoding
    if arguments.words is not None:
        words = read_passphrase_words(options.file_or_stdin(arguments.words), encoding)
        separator = DEFAULT_SEPARATOR if arguments.separator is None else arguments.separator
        return Policy(words, separator=separator, max_size=max_size)
    if name is None and arguments.preset is None:
        raise InputError(f"give the rules: --policy {'|'.join(PRESETS)}|FILE, or --rules TEXT")
    if name is None or name in PRESETS or (name.isalpha() and not os.path.exists(name)):  # noqa: PTH110
        return Policy.preset(name or arguments.preset, preset_length, max_size=max_size)
    return Policy.load(options.file_or_stdin(name), max_size=max_size, encoding=encoding)
