"""Password and code rules: next, check, count and generate, exactly.

Each rule is a small finite automaton. A `Policy` compiles its rules into their product automaton
and counts its accepting paths. Ranking and uniform sampling are computed from those counts.

>>> pins = Policy("0123456789", length=4, rules=[MaxRepeat(1), MaxSequence(2)])
>>> pins.count(), pins.next("1234"), "2580" in pins
(7016, '1240', True)
"""

from wayout.rules.blocklists.rule import Blocklist
from wayout.rules.check_digit import CheckDigit
from wayout.rules.common import AtLeast, AtMost, Forbid, MaxRepeat, MaxSequence, Pairs, Straight
from wayout.rules.distinct import Distinct
from wayout.rules.keyboard import MaxKeyboardWalk
from wayout.rules.logic import AtLeastOf, Not
from wayout.rules.model import Policy, Violation
from wayout.rules.regex.rule import Regex
from wayout.rules.rule import Rule
from wayout.rules.template import Template

__all__ = [
    "AtLeast",
    "AtLeastOf",
    "AtMost",
    "Blocklist",
    "CheckDigit",
    "Distinct",
    "Forbid",
    "MaxKeyboardWalk",
    "MaxRepeat",
    "MaxSequence",
    "Not",
    "Pairs",
    "Policy",
    "Regex",
    "Rule",
    "Straight",
    "Template",
    "Violation",
]
