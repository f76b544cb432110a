"""Secrets given away by what is done with them: "type sunflower when it asks", "the tablet is locked with 1111"."""

import re
from collections.abc import Callable, Iterator

from language.secrets import values, vocabulary
from language.secrets.matching import FoldedText, Span, any_of

_WORD = re.compile(r"[^\W\d_]{4,40}(?:-[^\W\d_]{2,20}){0,5}")
_SUBJECT = re.compile(any_of(vocabulary.SUBJECTS))
_METHOD = re.compile(any_of(vocabulary.METHODS))
_FACTORY_SET = vocabulary.DEFAULT_PASSWORDS | set("postgres mysql oracle android ubuntu vagrant guest welcome".split())

# What the forms below are made of. In a form, `<3>` stands for up to three words.
_PARTS = {
    "password": r"(?:pass ?(?:word|code|phrase)|pwd?)",
    "label": r"(?:pass ?(?:word|code|phrase)|pwd?|pin|(?:door|gate|entry|alarm|access|unlock) code)",
    "value": r"""(?P<value>"[^"\n]{3,60}"|'[^'\n]{3,60}'|\d(?:[ -]?\d){2,11}(?![\w-])|[^\s"',;]{2,60}[^\s"',;.:)?])""",
    "end": r"(?=[.!]?$|[.!]\s|[,;)\n]| (?:and|but|so|if|for|to|then|on|at|now|too|everywhere)\b)",
    "last": r"(?=[.!]?(?:$|\n)|[.!] )",
    "my": r"(?:my|our|the|a|his|her|its|their)",
    "choose": r"(?<!never )(?<!n't )(?<!not )"
    r"(?:use[sd]?|using|has|have|set|chose|picked|put|keep|went (?:with|for)|settled on)",
    "with": r"(?:uses?|using|has|with|under|behind|needs?|takes|requires|wants|type|enter|put in|key in|try)",
    "offer": r"(?:knows?|here's|uses?|with|same|usual|new)",
    "type": r"(?:type|enter|put in|key in|try)",
    "lock": r"(?:(?:un)?lock(?:s|ed)?|(?:en|de)crypt(?:s|ed)?|password-protected|disarm(?:s|ed)?)",
    "login": r"(?:sign|log|ssh)(?:s|ged|ed)? ?(?:in|on)(?:to)?",
    "enter": r"(?:(?:gets?|got|lets?) (?:\w+ )?in(?:to)?|(?:sign|log)s? ?(?:in|on)(?:to)?|unlocks?|decrypts?"
    r"|authenticates?|(?:joins?|access|connects? to) (?:\w+ ){1,2}(?:network|wi-?fi|vpn|router|nas|account|server))",
    "device": r"(?:laptop|computer|pc|mac|\w*phone|tablet|ipad|vault|drive|disk|archive|zip|pdf|file|account|wallet)",
    "words": r"(?P<value>[a-z]{3,12}(?:[ -][a-z]{3,12}){2,7})",
    "account": r"(?:e?-?mail|gmail|wi-?fi|account|admin|root|login|computer|laptop|pc|router|bank|db|server)",
    "machine": r"(?:sign\w*|jwts?|api|webhooks?|prod|production|staging|sessions?|cookies?|hmac|oauth|tokens?)",
    "spelled": r"(?:backwards|reversed|lower ?case|upper ?case|caps|capitals|one word|no spaces)",
    "akin": r"(?:(?:some |a )?(?:variations?|versions?|variants?|forms?) o[fn]|based on|something like)",
    "numeral": r"[零〇一二三四五六七八九幺\d]",
    "utilise": r"(?:benutze|verwende|nehme|puse|elegi|coloquei|escolhi|mis|choisi|uso|utilizo|utilise|использую)",
    "comme": r"(?:als|como|comme|как|в качестве) (?:passwort|contrasena|mot de passe|senha|парол[ья])",
}


def _typed(value: str) -> bool:
    """A value that no ordinary sentence would hold in that place."""
    if value[0] in "\"'":
        return not values.is_known_form(value[1:-1])
    return values.is_code(value, 4) or values.is_strong(value) or values.is_word_and_number(value)


def _mixed(value: str) -> bool:
    return _typed(value) or values.is_mixed(value)


def _worded(value: str) -> bool:
    """A word with a number, such as `hedgehog77`, and not a product's name."""
    return values.is_word_and_number(value) or (values.is_strong(value) and not value.isupper())


def _paired(value: str) -> bool:
    return values.is_strong(value) and bool(re.search(r"[a-z]{3}.*\d{4}|[!#$%&*]", value)) and "." not in value


def _printed(value: str) -> bool:
    return _typed(value) or (values.is_grouped(value) and values.is_mixed(value))


def _default_or_typed(value: str) -> bool:
    return _typed(value) or _factory_set(value)


def _joined(value: str) -> bool:
    return value.count("-") > 1 and _chosen(value)


def _chosen(value: str) -> bool:
    """That, or a plain word which does not describe a password."""
    describes = values.is_ordinary(value) or values.is_known_form(value) or _SUBJECT.fullmatch(value.lower())
    return bool(_WORD.fullmatch(value) and not describes) or _typed(value) or _factory_set(value)


def _factory_set(value: str) -> bool:
    return value in _FACTORY_SET and value != "password"


def _passphrase(value: str) -> bool:
    """Unrelated words in a row, with none that holds a sentence together or names a way of signing in."""
    words = re.split("[ -]", value)
    if any(word.lower() in values.SMALL for word in words) or _METHOD.search(value.lower()):
        return False
    return not any(map(str.istitle, words[1:])) and sum(map(values.is_ordinary, words)) <= len(words) // 3


def _saying(value: str) -> bool:
    return not any(map(values.is_ordinary, value.split()[1:3]))


# Each form with the test of its value, under a word that the text must hold for it to be tried.
_FORMS: dict[str, list[tuple[str, Callable[[str], bool]]]] = {
    "pass|pw|pin|code": [
        (r"{choose} {value} (?:as|for) {my} <2>{label}{end}", _chosen),
        (r"{type} {value} (?:for|as|at|in|into|when|if) <5>{label}(?:{end}| (?:box|field|prompt))", _chosen),
        (r"(?:ask|prompt|want)\w* <4>{label},? (?:just )?(?:{type}|put|use|say|it's) {value}{end}", _chosen),
        (r"{with} the (?:\w+ )?{password} {value}{end}", _chosen),
        (r"{offer} <3>{password}(?: everywhere)?(?:,| -) {value}{last}", _chosen),
        (r"{password} (?:as of|since|from|until) <2>\w+: {value}{last}", _chosen),
        (r"{password} <3>is <4>{spelled}(?:[,:]| -) {value}{last}", _chosen),
        (r"{label} <4>is (?:just )?{my} <4>[\w']+(?:[,:]| -) {value}{last}", _mixed),
        (r"{password} <9>[\w']+: {words}{last}", _passphrase),
        (r"{password} <4>[\w']+[,;] (?:it's |it is )?(?:still|now|just) {value}{last}", _chosen),
        (r"{with} the (?:\w+ )?{password} {words}{last}", _passphrase),
        (r"{password} <4>is <9>[\w']+: (?P<value>\d{4,10}[!#*]?){last}", bool),
        (r"{password} <9>[\w']+,? (?:it |and |which |that )?(?:says|reads) {value}{last}", _printed),
        (r"{password} <3>is (?:a|one) (?:single |simple |plain )?word(?:[,:]| -) {value}{last}", _chosen),
        (r"\w*passwort <4>in {value} (?:um)?geandert", _worded),
        (r"{password}, (?:which|that) is {value}{last}", _chosen),
        (r"{password}s? <3>(?:is|are) (?:all |just |usually |always )?{akin} {value}", _typed),
        (r"{password}s? (?:are (?:both|all)|(?:happens|turned out|used) to be) {value}{last}", _chosen),
        (r"{password} is (?:also |just |still |literally )?{value}{last}", _factory_set),
        (r"{label} is (?P<value>(?:four|five|six|eight) (?:zeroe?s|ones|twos|fives|sevens|eights|nines))", bool),
        (r"{account} pass is {value}{end}", _chosen),
        (r"pass ?phrase <5>is (?P<value>{my}(?: (?!(?:of|my|as|from|that|i|we) )[a-z]+){4,9}){last}", _saying),
    ],
    "lock|crypt|protect|arm|open|sign|log": [
        (r"(?:{lock}|opens?|{login}) <5>(?:with|using|by) the (?:word|phrase) {value}", _chosen),
        (r"(?:opens?|{lock}) {my} <3>(?:with|using) (?P<value>\d{4,8}#?){last}", bool),
        (r"(?:word|phrase) (?:that|to|which) (?:{lock}|opens?) {my} <2>(?:{device}|manager) is {value}{last}", _chosen),
        (r"{lock} (?:with|using|by (?:pressing|typing|entering|keying in)) {value}{end}", _typed),
        (r"key (?:to|for|that) (?:{lock}|(?:en|de)crypting|opens?) <4>is {value}{last}", _joined),
        (
            r"(?:{device} (?:\w+ )?opens|open {my} <2>{device}|{lock}|{login}) <4>(?:with|using) {words}{last}",
            _passphrase,
        ),
        (
            r"to (?:{lock}|open) <4>(?:pdf|zip|file|archive|statement),? (?:{type}|use) (?=\S{8}){value}{last}",
            values.is_mixed,
        ),
        (r"to {lock} <4>[\w']+, (?:{type}|use) {words}{last}", _passphrase),
    ],
    " in|log|sign|lock|crypt|auth|join|access|connect": [
        (r"{login} <5>as \S{2,40} (?:with|using) {value}{end}", _default_or_typed),
        (r"{enter} <5>(?:with|using|by typing) {value}{end}", _worded),
    ],
    " / ": [(r"(?:use[sd]?|with|is|are|try) [\w.@-]{2,40} / {value}{end}", _paired)],
    "login": [(r"(?:set|changed|reset) <3>login to {value}{end}", _worded)],
    "answer": [
        (r"answer (?:to|for) [^\n]{3,50} (?:on|for|at|with) {my} <2>(?:account|bank|login) is {value}{last}", _chosen)
    ],
    "master": [
        (
            r"(?:bitwarden|keepass\w*|lastpass|1password|dashlane|vault)(?:'s)? master(?: is|:| =| -) {words}{last}",
            _passphrase,
        )
    ],
    "clave": [
        (r"(?:mi clave <3>|clave del? <2>(?:banco|correo|router|ordenador|cuenta|portatil) )es {value}{last}", _chosen)
    ],
    "password": [(r"password (?:dell?[aoe']? ?|di |per )<3>e {value}{last}", _chosen)],
    "secret": [(r"secret (?:for|of|in) <3>{machine} <4>is (?=\S{10}){value}{last}", _chosen)],
    "cred|login": [
        (r"(?:creds|credentials|login) <3>(?:is|are) \S{2,40} (?:and|with) {value}{last}", _default_or_typed)
    ],
    "entry|access": [(r"(?:door|gate|building|keypad) (?:entry|access) is {value}", _typed)],
    "passwort|contrasena|passe|senha|парол": [(r"{utilise} {value} {comme}(?![\w-]| manager)", _chosen)],
    "bitlocker|recovery": [(r"(?P<value>\d{6}(?:-\d{6}){7})", bool)],
    "密码": [(r"\w{0,20}密码[是为:](?P<value>{numeral}{4,12}|[四六八]个{numeral})", bool)],
}


def _compiled(form: str) -> re.Pattern[str]:
    with_gaps = re.sub(r"<(\d)>", r"(?:[\\w'+-]{1,20} ){0,\1}", form)
    return re.compile(r"\b" + re.sub(r"\{([a-z]+)\}", lambda part: _PARTS[part[1]], with_gaps))


_PATTERNS = {re.compile(hint): [(_compiled(form), test) for form, test in forms] for hint, forms in _FORMS.items()}


def find(text: FoldedText) -> Iterator[Span]:
    for hint, patterns in _PATTERNS.items():
        for pattern, is_secret in patterns if hint.search(text.lowered) else ():
            for match in pattern.finditer(text.lowered):
                if is_secret(text.cased[slice(*match.span("value"))]):
                    yield match.span("value")
