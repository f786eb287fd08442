"""Lines of text that people write, and lines that nobody should be shown."""

FAMILY = "\U0001f468\U0001f3fd\u200d\U0001f469\U0001f3fb\u200d\U0001f467\u200d\U0001f466"
WALES = "\U0001f3f4" + "".join(chr(0xE0000 + ord(each)) for each in "gbwls\x7f")
FIT = [
    "準備\u3000完了",
    "Prêt\u202f! 10\u00a0000 crédits",
    "کتاب\u200c\u0647\u0627",
    "ශ්\u200dරී",
    "ไป\u200bกัน",
    "שלום\u200f (3)",
    "Donau\u00addampfer",
    "ကြွှော်",
    "( \u0361° \u035cʖ \u0361°)",
    "\ufdfd",
    f"{FAMILY} {WALES} 1\ufe0f\u20e3 \u2764\ufe0f\u200d\U0001f525",
    # Of Unicode 15 and 16, not assigned yet, and for private use.
    "\U0001fae8 \U0001fae9 \U0001faff \uf8ff",
]
UNFIT = {
    "a\nb": "U+000A",
    "\x1b[2J": "U+001B",
    "a\x9b31m": "U+009B",
    "a\u2028b": "U+2028",
    "pay \u202e001": "U+202E",
    "a\u2067b": "U+2067",
    "a\uffff": "U+FFFF",
    " \u3000\u00a0": "blank",
    "\u200b\u3164\u2800\ufe0f": "blank",
    "Z" + "\u0301" * 7: "marks",
    "Z" + "\u0301\u200d" * 7: "marks",
    "\u0e01" + "\u0e47" * 30: "marks",
    "a" + "\u200b" * 9: "invisible",
    "\ufdfd " * 5: "wide",
}
