"""Tells reporting from what surrounds it on a page: plugs, captions, credits, posts and opinion."""

import re

from newsroom.language.lexicon import FIRST_PERSON, SPEECH_VERBS
from newsroom.language.sentences import outside_quotations
from newsroom.language.wordlists import word_list
from newsroom.language.words import tokens

LONGEST_CAPTION = 300

# Searched in lower case. Each names the page or its makers, not the news.
_FURNITURE = re.compile(
    r"""\b(?:
        click\ here | tap\ here | sign\ up\ (?:for\ our|here|now|today) | subscribe\b | your\ inbox
      | (?:our|free|daily|morning|weekly)\ newsletter | all\ rights\ reserved | privacy\ policy
      | terms\ of\ (?:use|service)\ and | (?:uses?|accept)\ cookies | enable\ javascript | your\ browser
      | this\ (?:story|article|report|post|piece|page|content|video|column|site|website|transcript)\b
      | contributed\ (?:to\ this|reporting) | (?:reporting|editing|written|photo|photograph|image)\ by\b
      | (?:earlier|previous|original)\ version\ of | editor['’]s\ note | file\ photo | getty\ images
      | (?:is|are)\ (?:pictured|seen\ (?:here|in\ this)) | photo\ (?:shows|provided|released|taken)
      | in\ this\ [\w ,.]{0,30}(?:photo|image)
      | content\ created\ by | (?:views|opinions)\ expressed | immediately\ (?:respond|return)
      | (?:requests?|reached|reached\ out|contacted)\b[^.]{0,50}\ for\ comment
      | follow\ (?:him|her|us|\w+\ \w+)\ on | affiliate\ (?:link|commission) | promo\ code | may\ earn\ a
      | is\ an?\ (?:[\w-]+\ ){0,3}(?:reporter|correspondent|columnist|contributor|writer|editor)\b
      | (?:video|chart|table|graphic|clip|map)\ (?:above|below) | sharing\ options | story\ continues
      | lesen\ sie | abonnieren\b | lire\ aussi | abonnez | inscrivez-vous | temps\ de\ lecture | édité\ par
      | recommended\ stories | (?:figure|image)\ caption | skip\ to\ main
      | suscríbete | lee\ también | leggi\ anche
    )""",
    re.VERBOSE,
)
_SIGNS = re.compile(
    r"https?://|www\.|\.com/|[@©|►▶→<>{}]|\]\(|\*\*|#[^\W\d]|[\U0001f300-\U0001faff]"
    r"|\((?:left|right|L|C)\)|, (?:left|right|center),"
    r"|\b(?:FILE|MORE|CLOSE|ADVERTISEMENT)\b"
    r"|\b([A-Z][a-z]{1,20} [A-Z][a-z]{1,20}) \1"
    r"|版权所有|责任编辑|点击|扫码|無断転載|会員登録|有料会員|関連記事|무단 ?전재"
)
# A heading, or a run of names from a pop-up card.
_ALL_CAPITALISED = re.compile(r"(?:\(?[A-Z]\S* ){4,}[A-Z]\S*")
_PICTURE_CREDIT = re.compile(
    r"REUTERS/|AP Photo|Getty Images|\((?:Photo|Image|Credit|Foto)\b|(?:Photo|Photograph|Foto): "
    r"|/ ?(?:AP|AFP|Reuters|EPA|dpa)\)?$"
)
_LABEL = re.compile(
    r"(?:[\w'’]+ ){0,2}[\w'’]+(?<!said)(?<!says)(?<!added)(?<!wrote) ?:(?!\d)"
    r"|By [A-Z]\w+ [A-Z]\w+(?:[,.]| and )|Copyright ©?\d|[(\[_#]|(?:Sign up|Here|Let|Imagine|Consider)\b"
    r"|(?:Read|Watch|Listen|See|Get|Join|Follow|Share|Download|Visit|Send|Check|Contact|Support) "
    r"(?:(?:more|the|our|this|us|all|out|it|a|your|also|to|breaking|tips)\b|[A-Z])"
)
# A present-tense scene with a full date is how agencies caption a picture.
_CAPTION_DATE = re.compile(r" [A-Z][a-z]{2,8}\.? \d\d?, 20\d\d(?:\.$|,? (?:in|at|on|during) )")
_PAST = re.compile(r"\b(?:said|was|were|had|will|since|until|from|by|[a-z]{3,20}ed|began|took|left|won)\b")
_SCENE_DATE = re.compile(r"(?:[A-Z][a-z]{2,8}\.? \d\d?,|\d\d? [A-Z][a-z]{2,8}) 20\d\d\.$")
# Not "a reported blast", nor "a house damaged by it".
_MAIN_VERB = re.compile(
    r"\b(?:said|says|was|were|ha[dsv]e?|will|is|are|since|until|began|took|left|won|met|rose|fell)\b"
    r"|(?<!\b[Aa] )(?<!\b[Aa]n )(?<!\b[Tt]he )\b[a-z]{3,20}ed\b(?! by | on a )"
)
_RUN_IN = re.compile(
    r"(?:\([^()]{1,60} / [A-Z]{2,12}\)|.{0,160}(?:(?:/|via) Getty Images|réservé aux abonnés)) (?=[A-ZÀ-Ý])"
    r"|.{0,240}\[[^][]{1,60}/[^][]{1,30}\] ?(?=[A-ZÀ-Ý])"
)
_PICTURED = re.compile(r"[图圖][为為]|（[左右中]）|\([lr]\.\)")
# An independent's party tag, as in "(I-Vt.)".
_NOT_THE_WRITER = re.compile(r"World War I|\bI(?=[-–][A-Z]|\., [A-Z]\w+\.?\))")
_JUDGEMENT = word_list("boilerplate_judgement")
_REPORTING = SPEECH_VERBS | word_list("more_reporting_verbs")


def is_caption(paragraph: str) -> bool:
    """A paragraph that reports what someone said is news, whatever credit trails it."""
    return _PICTURE_CREDIT.search(paragraph.rstrip()[-80:]) is not None and not is_attributed(paragraph)


def run_in_length(sentence: str) -> int:
    """Returns how much of the sentence's start is a picture's credit or a label that has run into it."""
    found = _RUN_IN.match(sentence)
    return found.end() if found else 0


def is_a_scene(paragraph: str) -> bool:
    """Tells whether it is worded as the caption over a report: one dated sentence with no past tense."""
    text = paragraph.strip()
    return len(text) <= LONGEST_CAPTION and bool(
        _PICTURED.search(text) or (_SCENE_DATE.search(text) and not _MAIN_VERB.search(text))
    )


def is_boilerplate(sentence: str) -> bool:
    capitals = sum(map(str.isupper, sentence))
    return bool(
        capitals > 0.4 * len(sentence)
        or _ALL_CAPITALISED.fullmatch(sentence)
        or _LABEL.match(sentence)
        or _SIGNS.search(sentence)
        or _FURNITURE.search(outside_quotations(sentence).lower())
        or (_CAPTION_DATE.search(sentence) and not _PAST.search(sentence))
    )


def is_personal(sentence: str, *, may_say_we: bool = False) -> bool:
    """The writer speaks as "I" or "we", addresses the reader, asks or exclaims."""
    own = _NOT_THE_WRITER.sub("", outside_quotations(sentence))
    if may_say_we:
        # As a press release does.
        own = re.sub(r"\b(?:[Ww]e|[Oo]ur|us)\b", "", own)
    return not FIRST_PERSON.isdisjoint(tokens(own)) or any(mark in own for mark in "?？") or own.endswith("!")


def passes_judgement(sentence: str) -> bool:
    """The writer, not someone named, says what is good, bad or due."""
    own = tokens(outside_quotations(sentence))
    return not _JUDGEMENT.isdisjoint(own) and _REPORTING.isdisjoint(own)


def is_attributed(sentence: str) -> bool:
    return not _REPORTING.isdisjoint(tokens(outside_quotations(sentence)))
