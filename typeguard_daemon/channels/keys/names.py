"""The names of physical keys, and how browsers, evdev, X, pynput and plain text spell them."""

import re
import string
import unicodedata

NUMPAD = tuple(f"numpad_{digit}" for digit in string.digits)
KEY_NAMES = (
    "other",
    *string.ascii_lowercase,
    *string.digits,
    *("space", "backspace", "enter", "tab", "shift", "caps_lock", "ctrl", "alt", "meta", "escape", "delete"),
    *("period", "comma", "minus", "equal", "semicolon", "quote", "slash", "backslash", "grave"),
    *("left_bracket", "right_bracket", "left", "right", "up", "down", "home", "end", "page_up", "page_down"),
    *NUMPAD,
)
"""Physical keys by their US-layout names. Weights and profiles store indices into it, so only append."""
KEY_CODE = {name: code for code, name in enumerate(KEY_NAMES)}

_PRINTED = {
    **{letter: letter + letter.upper() for letter in string.ascii_lowercase},
    **{digit: digit + shifted for digit, shifted in zip(string.digits, ")!@#$%^&*(", strict=True)},
    **{"period": ".>", "comma": ",<", "minus": "-_", "equal": "=+", "semicolon": ";:", "slash": "/?", "space": " "},
    **{"quote": "'\"\u2018\u2019\u201c\u201d", "backslash": "\\|", "grave": "`~"},
    **{"left_bracket": "[{", "right_bracket": "]}"},
}
CHARACTER_KEYS = frozenset({*_PRINTED, *NUMPAD})
"""The keys that put a character into text."""

_BY_CHARACTER = {
    **{chr(code): letter for code, letter in enumerate(string.ascii_lowercase, 1)},  # Ctrl with a letter.
    **{"\b": "backspace", "\t": "tab", "\n": "enter", "\r": "enter", "\x1b": "escape", "\x7f": "delete"},
    **{character: name for name, characters in _PRINTED.items() for character in characters},
}
_ALIASES = {  # In lower case, with no separator and no prefix.
    **dict(zip("01234", ["parenright", "exclam", "at", "numbersign", "dollar"], strict=True)),
    **dict(zip("56789", ["percent", "asciicircum", "ampersand", "asterisk", "parenleft"], strict=True)),
    "space": "spacebar",
    "backspace": "bksp back",
    "enter": "return kpenter numpadenter",
    "tab": "isolefttab",
    "caps_lock": "caps capital",
    "alt": "altgr altgraph isolevel3shift modeswitch",
    "escape": "esc",
    "delete": "del",
    "period": "dot fullstop greater",
    "comma": "less",
    "minus": "hyphen dash underscore",
    "equal": "equals plus",
    "semicolon": "colon",
    "quote": "apostrophe quotedbl quoteright",
    "slash": "question",
    "backslash": "bar",
    "grave": "backquote backtick quoteleft asciitilde",
    "left_bracket": "bracketleft leftbrace braceleft",
    "right_bracket": "bracketright rightbrace braceright",
    "page_up": "prior pgup",
    "page_down": "next pgdn",
}
_MODIFIERS = {"shift": "shift", "ctrl": "ctrl control", "alt": "alt option", "meta": "meta super cmd command os win"}
_WITHOUT_NUM_LOCK = "insert end down next left begin right home up prior"
_BY_WORD = {
    **{name.replace("_", ""): name for name in KEY_NAMES},
    **{alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()},
    **{
        sided.format(word): name
        for name, words in _MODIFIERS.items()
        for word in words.split()
        for sided in ("{}", "{}l", "{}r", "l{}", "r{}", "{}left", "{}right", "left{}", "right{}")
    },
    **{f"{prefix}{digit}": name for digit, name in enumerate(NUMPAD) for prefix in ("kp", "num")},
    **{f"kp{word}": name for word, name in zip(_WITHOUT_NUM_LOCK.split(), NUMPAD, strict=True)},
    **{"kppageup": "numpad_9", "kppagedown": "numpad_3"},
}
# pynput prints the code of a key that it has no name for: these are from Windows, then from X.
_BY_PYNPUT_CODE = {f"<{code}>": name for code, name in enumerate(NUMPAD, 96)} | {
    "<65437>": "numpad_5",
    "<65027>": "alt",
    "<65056>": "tab",
}
_PREFIX = re.compile(r"^(?:key|xk|vk|digit|arrow)(?=.)")
_OTHER_KEY = re.compile(
    r"f\d\d?|fn|insert|(?:num|scroll)lock|print(?:screen)?|sysrq|pause|(?:context)?menu|compose|102nd|mute"
    r"|(?:kp|numpad|media|audio|volume|brightness|browser|intl|xf86|dead)[a-z0-9]*"
)
_QUOTED = re.compile(r"""(['"])(.+)\1|'([=+@-])""", re.DOTALL)  # As Python prints it, or as a spreadsheet guards it.
_ESCAPES = {"\\\\": "\\", "\\'": "'", "\\t": "\t", "\\n": "\n", "\\r": "\r", "\\b": "\b"} | {
    f"\\x{code:02x}": chr(code) for code in range(128)
}


def key_named(spelling: str) -> str | None:
    """The one of KEY_NAMES that is meant, or None if the spelling is of no known key."""
    spelling = unicodedata.normalize("NFKC", spelling)
    text = spelling.strip() or spelling.strip(" ")[:1] or spelling[:1]  # Blanks are padding, unless they are the key.
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2] or quoted[3]
    text = _ESCAPES.get(text, text)
    if len(text) == 1:
        return _BY_CHARACTER.get(text)
    word = _PREFIX.sub("", re.sub(r"[\W_]", "", text.lower()))
    return _BY_PYNPUT_CODE.get(text) or _BY_WORD.get(word) or ("other" if _OTHER_KEY.fullmatch(word) else None)
